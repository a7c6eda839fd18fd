/* The CUDA driver's functions, loaded at run time, and its errors. */
#ifndef SF_CUDA_API_H
#define SF_CUDA_API_H

#include <cuda.h>

#include "core/device/library.h"

#define SF_CUDA_FUNCTIONS(X)                                                                       \
    X(cuCtxGetCurrent)                                                                             \
    X(cuCtxGetDevice)                                                                              \
    X(cuCtxPopCurrent)                                                                             \
    X(cuCtxPushCurrent)                                                                            \
    X(cuDeviceGet)                                                                                 \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDeviceGetCount)                                                                            \
    X(cuDeviceGetName)                                                                             \
    X(cuDevicePrimaryCtxRelease)                                                                   \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuDeviceTotalMem)                                                                            \
    X(cuDriverGetVersion)                                                                          \
    X(cuEventCreate)                                                                               \
    X(cuEventDestroy)                                                                              \
    X(cuEventQuery)                                                                                \
    X(cuEventRecord)                                                                               \
    X(cuEventSynchronize)                                                                          \
    X(cuFuncGetAttribute)                                                                          \
    X(cuGetErrorName)                                                                              \
    X(cuGetErrorString)                                                                            \
    X(cuInit)                                                                                      \
    X(cuLaunchKernelEx)                                                                            \
    X(cuMemAlloc)                                                                                  \
    X(cuMemAllocFromPoolAsync)                                                                     \
    X(cuMemFree)                                                                                   \
    X(cuMemFreeHost)                                                                               \
    X(cuMemHostAlloc)                                                                              \
    X(cuMemPoolCreate)                                                                             \
    X(cuMemPoolDestroy)                                                                            \
    X(cuMemPoolSetAttribute)                                                                       \
    X(cuMemcpyDtoDAsync)                                                                           \
    X(cuMemcpyDtoHAsync)                                                                           \
    X(cuMemcpyHtoDAsync)                                                                           \
    X(cuModuleGetFunction)                                                                         \
    X(cuModuleLoadData)                                                                            \
    X(cuModuleUnload)                                                                              \
    X(cuStreamCreate)                                                                              \
    X(cuStreamDestroy)                                                                             \
    X(cuStreamIsCapturing)                                                                         \
    X(cuStreamSynchronize)                                                                         \
    X(cuStreamWaitEvent)                                                                           \
    X(cuThreadExchangeStreamCaptureMode)

typedef struct sf_cuda_api {
    SF_CUDA_FUNCTIONS(SF_FUNCTION_FIELD)
    /* By its first name: recent headers rename it to one that older drivers lack. */
    __typeof__(cuEventElapsedTime) *elapsed_time;
    /* cuStreamGetId(), which headers and drivers before CUDA 12.0 lack. Then it is NULL. */
    CUresult (*stream_id)(CUstream stream, unsigned long long *id);
} sf_cuda_api;

/* Filled in by the first sf_cuda_load(), and constant from then on. */
extern sf_cuda_api sf_cuda;

/* Loads and initialises the driver, once. Every call gives that one attempt's outcome, except that
 * it fails in a child that was forked after the driver had started. */
samefold_status sf_cuda_load(void);

/* Turns a failure into a status and a message. `action` completes "cannot ...". */
samefold_status sf_cuda_check(CUresult result, const char *action);

#endif
