// A stand-in for NVIDIA's driver, with just enough to open a device. `STAND_IN_DRIVER` is the CUDA
// version that it supports, such as 12040, and `STAND_IN_ARCH` is the card, such as 90.
#include <stdlib.h>
#include <string.h>

enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

int cuDriverGetVersion(int* version) { return *version = atoi(getenv("STAND_IN_DRIVER")), 0; }
int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceGetName(char* name) { return strcpy(name, "stand-in"), 0; }
int cuMemHostAlloc(void** memory, size_t bytes) { return *memory = malloc(bytes), 0; }
int cuMemFreeHost(void* memory) { return free(memory), 0; }

int cuDeviceGetAttribute(int* value, int attribute) {
    const int arch = atoi(getenv("STAND_IN_ARCH"));
    *value = attribute == CAPABILITY_MAJOR   ? arch / 10
             : attribute == CAPABILITY_MINOR ? arch % 10
                                             : 1;
    return 0;
}

#define SUCCEEDS(name)                                                                             \
    int name(void) { return 0; }
SUCCEEDS(cuInit)
SUCCEEDS(cuDeviceGet)
SUCCEEDS(cuDeviceTotalMem_v2)
SUCCEEDS(cuDevicePrimaryCtxRetain)
SUCCEEDS(cuCtxPushCurrent_v2)
SUCCEEDS(cuCtxPopCurrent_v2)
SUCCEEDS(cuStreamCreate)
SUCCEEDS(cuStreamSynchronize)
SUCCEEDS(cuStreamDestroy_v2)
