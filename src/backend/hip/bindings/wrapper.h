/* What bindgen reads. */
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

/* The name under which ROCm 6 and 7 export hipGetDeviceProperties. Older headers lack it. */
#if HIP_VERSION_MAJOR < 6
hipError_t hipGetDevicePropertiesR0600(void* properties, int device);
#endif
