#include "cuda_driver.h"

#include <nvrtc.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/error.h"

mock_machine mock;
_Thread_local CUstreamCaptureMode mock_capture_mode;
_Thread_local CUcontext mock_current_context;

static char handle; /* Every context, module, pool, stream and event. */

/* ---- The rules ------------------------------------------------------------------------------- */

static CUresult unsafe(void)
{
    mock.unsafe_calls += mock_capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    return CUDA_SUCCESS;
}

static CUresult wait_if(bool waits)
{
    mock.waits_for_others += waits;
    return CUDA_SUCCESS;
}

static CUresult make(void *object)
{
    *(void **)object = &handle;
    mock.live_objects++;
    return unsafe();
}

static CUresult unmake(void)
{
    mock.live_objects--;
    return unsafe();
}

static CUresult use_stream(CUstream stream)
{
    wait_if(!stream);
    return unsafe();
}

/* Device memory is the host's, after a header that says whether a pool gave it. */
enum { HEADER_SIZE = 256 };

static CUresult allocate(CUdeviceptr *address, size_t size, bool pooled)
{
    char *block = calloc(1, HEADER_SIZE + size);
    if (!block)
        return CUDA_ERROR_OUT_OF_MEMORY;
    mock.allocations++;
    block[0] = (char)pooled;
    *address = (uintptr_t)block + HEADER_SIZE;
    mock.live_objects++;
    return unsafe();
}

static CUresult release(CUdeviceptr address)
{
    char *block = (char *)(uintptr_t)address - HEADER_SIZE;
    wait_if(!block[0]);
    free(block);
    return unmake();
}

static CUresult copy(uintptr_t target, uintptr_t source, size_t size, CUstream stream)
{
    memcpy((void *)target, (const void *)source, size);
    return use_stream(stream);
}

static CUresult exchange_mode(CUstreamCaptureMode *mode)
{
    const CUstreamCaptureMode old = mock_capture_mode;
    mock_capture_mode = *mode;
    *mode = old;
    mock.mode_changes++;
    return CUDA_SUCCESS;
}

static CUresult ask_capture(CUstream stream, CUstreamCaptureStatus *status)
{
    if (mock.captured && !stream)
        return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    *status = stream && stream == mock.captured ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                                : CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

static int attribute_value(CUdevice_attribute attribute)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
        return mock.architecture / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
        return mock.architecture % 10;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
        return 132;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
        return 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
        return 48 << 10;
    default:
        return 50 << 20;
    }
}

/* ---- The functions --------------------------------------------------------------------------- */

#if CUDA_VERSION < 12000
CUresult cuStreamGetId(CUstream stream, unsigned long long *id);
#endif

/* Each row is a function, its parameters and its result. Most parameters play no part. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */
#define OK CUDA_SUCCESS
/* clang-format off */
#define DRIVER(X) \
    X(cuInit, (unsigned flags), OK) \
    X(cuDriverGetVersion, (int *version), (*version = mock.driver, OK)) \
    X(cuDeviceGetCount, (int *count), (*count = 1, OK)) \
    X(cuDeviceGet, (CUdevice *id, int number), (*id = number, OK)) \
    X(cuDeviceGetName, (char *name, int size, CUdevice id), (*name = 0, OK)) \
    X(cuDeviceTotalMem, (size_t *size, CUdevice id), (*size = 1 << 30, OK)) \
    X(cuDeviceGetAttribute, (int *value, CUdevice_attribute which, CUdevice id), \
      (*value = attribute_value(which), OK)) \
    X(cuDevicePrimaryCtxRetain, (CUcontext *context, CUdevice id), make(context)) \
    X(cuDevicePrimaryCtxRelease, (CUdevice id), unmake()) \
    X(cuCtxGetCurrent, (CUcontext *context), (*context = mock_current_context, OK)) \
    X(cuCtxGetDevice, (CUdevice *id), (*id = 0, OK)) \
    X(cuCtxPushCurrent, (CUcontext context), (mock_current_context = context, OK)) \
    X(cuCtxPopCurrent, (CUcontext *context), (mock_current_context = NULL, OK)) \
    X(cuThreadExchangeStreamCaptureMode, (CUstreamCaptureMode *mode), exchange_mode(mode)) \
    X(cuMemAlloc, (CUdeviceptr *address, size_t size), allocate(address, size, false)) \
    X(cuMemAllocFromPoolAsync, (CUdeviceptr *address, size_t size, CUmemoryPool in, CUstream on), \
      (use_stream(on), allocate(address, size, true))) \
    X(cuMemFree, (CUdeviceptr address), release(address)) \
    X(cuMemHostAlloc, (void **host, size_t size, unsigned flags), \
      allocate((CUdeviceptr *)host, size, true)) \
    X(cuMemFreeHost, (void *host), release((uintptr_t)host)) \
    X(cuMemPoolCreate, (CUmemoryPool *pool, const CUmemPoolProps *properties), \
      mock.lacks_pools ? CUDA_ERROR_NOT_SUPPORTED : make(pool)) \
    X(cuMemPoolSetAttribute, (CUmemoryPool pool, CUmemPool_attribute which, void *to), unsafe()) \
    X(cuMemPoolDestroy, (CUmemoryPool pool), unmake()) \
    X(cuMemcpyHtoDAsync, (CUdeviceptr to, const void *from, size_t size, CUstream on), \
      copy(to, (uintptr_t)from, size, on)) \
    X(cuMemcpyDtoHAsync, (void *to, CUdeviceptr from, size_t size, CUstream on), \
      copy((uintptr_t)to, from, size, on)) \
    X(cuMemcpyDtoDAsync, (CUdeviceptr to, CUdeviceptr from, size_t size, CUstream on), \
      copy(to, from, size, on)) \
    X(cuModuleLoadData, (CUmodule *module, const void *image), make(module)) \
    X(cuModuleUnload, (CUmodule module), (wait_if(true), unmake())) \
    X(cuModuleGetFunction, (CUfunction *function, CUmodule module, const char *name), unsafe()) \
    X(cuFuncGetAttribute, (int *value, CUfunction_attribute which, CUfunction function), \
      (*value = 1024, unsafe())) \
    X(cuLaunchKernelEx, (const CUlaunchConfig *shape, CUfunction f, void **list, void **more), \
      ((void)mock.launches++, wait_if(!shape->hStream))) \
    X(cuStreamCreate, (CUstream *stream, unsigned flags), \
      (wait_if(flags != CU_STREAM_NON_BLOCKING), make(stream))) \
    X(cuStreamDestroy, (CUstream stream), unmake()) \
    X(cuStreamSynchronize, (CUstream stream), ((void)mock.waits++, use_stream(stream))) \
    X(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus *status), \
      ask_capture(stream, status)) \
    X(cuStreamGetId, (CUstream stream, unsigned long long *id), \
      (*id = (uintptr_t)stream + mock.generation, OK)) \
    X(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags), OK) \
    X(cuEventCreate, (CUevent *event, unsigned flags), make(event)) \
    X(cuEventDestroy, (CUevent event), unmake()) \
    X(cuEventQuery, (CUevent event), (unsafe(), mock.stalled ? CUDA_ERROR_NOT_READY : OK)) \
    X(cuEventSynchronize, (CUevent event), ((void)mock.waits++, unsafe())) \
    X(cuEventRecord, (CUevent event, CUstream stream), OK)

#define NVRTC(X) \
    X(nvrtcVersion, (int *major, int *minor), (*major = nvrtc_major, *minor = 0)) \
    X(nvrtcGetNumSupportedArchs, (int *count), *count = 2) \
    X(nvrtcGetSupportedArchs, (int *list), (list[0] = nvrtc_major == 13 ? 75 : 70, list[1] = 90)) \
    X(nvrtcCreateProgram, (nvrtcProgram *program, const char *text, const char *name, int count, \
                           const char *const *headers, const char *const *names), (void)0) \
    X(nvrtcCompileProgram, (nvrtcProgram program, int count, const char *const *options), (void)0) \
    X(nvrtcGetCUBINSize, (nvrtcProgram program, size_t *size), *size = 1) \
    X(nvrtcGetCUBIN, (nvrtcProgram program, char *bytes), *bytes = 0) \
    X(nvrtcDestroyProgram, (nvrtcProgram *program), (void)0)

static _Thread_local int nvrtc_major; /* The release that this thread loaded last. */

/* Each is first declared with the real function's type, so the prototypes must agree. */
#define DEFINE_DRIVER(name, parameters, result) \
    static __typeof__(name) mock_##name; \
    static CUresult mock_##name parameters { return result; }
#define DEFINE_NVRTC(name, parameters, effect) \
    static __typeof__(name) mock_##name; \
    static nvrtcResult mock_##name parameters { (effect); return NVRTC_SUCCESS; }
/* clang-format on */
DRIVER(DEFINE_DRIVER)
NVRTC(DEFINE_NVRTC)
/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's name. */
__typeof__(sf_library_load) __wrap_sf_library_load;

samefold_status __wrap_sf_library_load(const char *file, const sf_symbol *symbols, size_t count,
                                       void *functions)
/* NOLINTEND(bugprone-reserved-identifier) */
{
    if (file && mock.has_nvrtc_13 && strcmp(file, "libnvrtc.so.13") == 0)
        nvrtc_major = 13;
    else if (file && mock.has_nvrtc_12 && strcmp(file, "libnvrtc.so.12") == 0)
        nvrtc_major = 12;
    else if (!file || strcmp(file, "libcuda.so.1") != 0)
        return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "the mock has no such library");

#define ROW(name, parameters, result) {SF_STRING(name), (void (*)(void))mock_##name},
    static const struct {
        const char *name;
        void (*address)(void);
    } rows[] = {DRIVER(ROW) NVRTC(ROW)};
    for (size_t i = 0; i < count; i++)
        for (size_t row = 0; row < sizeof rows / sizeof *rows; row++)
            if (strcmp(rows[row].name, symbols[i].name) == 0)
                memcpy((char *)functions + symbols[i].offset, &rows[row].address, sizeof(void *));
    return SAMEFOLD_OK;
}
