// A stand-in for NVRTC 13.0, which knows sm_75 to sm_120. Like the real one, it asks the loader for
// its builtins by their bare name. It does so at once, where the real one waits for a compile.
#include <dlfcn.h>

enum { BUILTIN_OPERATION_FAILURE = 7 };

int nvrtcVersion(int* major, int* minor) {
    *major = 13, *minor = 0;
    return dlopen("libnvrtc-builtins.so.13.0", RTLD_LAZY) ? 0 : BUILTIN_OPERATION_FAILURE;
}
int nvrtcGetNumSupportedArchs(int* count) { return *count = 3, 0; }
int nvrtcGetSupportedArchs(int* archs) { return archs[0] = 75, archs[1] = 90, archs[2] = 120, 0; }
