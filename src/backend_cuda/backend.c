/* The CUDA backend's table, and its calls on an open device. core/backend.h has the contracts. */
#include "core/backend.h"

#include <stdlib.h>

#include "backend_cuda/device.h"
#include "backend_cuda/memory.h"

#define CALL(device, call) SF_CUDA_CALL(((const sf_cuda_device *)(device))->context, call)
#define ENQUEUE(device, call) SF_CUDA_ENQUEUE(((const sf_cuda_device *)(device))->context, call)

/* ---- Kernels --------------------------------------------------------------------------------- */

typedef struct cuda_kernel {
    CUmodule module;
    CUfunction function;
} cuda_kernel;

static void unload(void *device, const sf_program *program)
{
    cuda_kernel *kernel = program->handle;
    if (kernel->module)
        (void)CALL(device, cuModuleUnload(kernel->module));
    free(kernel);
}

static samefold_status load(void *device, const sf_text *binary, const char *entry,
                            sf_program *program)
{
    cuda_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return SF_OUT_OF_HOST_MEMORY();
    int limit = 0;
    CUresult result = CALL(device, cuModuleLoadData(&kernel->module, binary->data));
    if (result == CUDA_SUCCESS)
        result = CALL(device, cuModuleGetFunction(&kernel->function, kernel->module, entry));
    if (result == CUDA_SUCCESS)
        result = CALL(device, cuFuncGetAttribute(&limit, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                                 kernel->function));
    *program = (sf_program){kernel, limit};
    if (result != CUDA_SUCCESS)
        unload(device, program);
    return sf_cuda_check(result, "load a kernel");
}

static samefold_status compile(void *device, const char *source, const char *entry, sf_text *binary,
                               sf_program *program)
{
    const sf_cuda_device *self = device;
    sf_text cubin = {0};
    samefold_status status = sf_cuda_compile_for(self->target, source, &cubin);
    if (status == SAMEFOLD_OK)
        status = load(device, &cubin, entry, program);
    if (status == SAMEFOLD_OK && binary)
        *binary = cubin;
    else
        sf_text_free(&cubin);
    return status;
}

static samefold_status compile_ahead(const sf_description *description, const char *source,
                                     sf_text *binary)
{
    sf_cuda_target target;
    SF_TRY(sf_cuda_make_target(description->capabilities.ptx_architecture, &target));
    return sf_cuda_compile_for(target, source, binary);
}

/* ---- Work ------------------------------------------------------------------------------------ */

static samefold_status launch_kernel(void *device, void *stream, const sf_program *program,
                                     const sf_launch *launch)
{
    const cuda_kernel *kernel = program->handle;
    void *parameters[1 + SF_LAUNCH_MAX_BUFFERS];
    parameters[0] = (void *)launch->words;
    for (int i = 0; i < launch->buffer_count; i++)
        parameters[1 + i] = (void *)&launch->buffers[i];
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    const CUlaunchConfig shape = {.gridDimX = (unsigned)launch->group_count,
                                  .gridDimY = 1,
                                  .gridDimZ = 1,
                                  .blockDimX = (unsigned)launch->group_size,
                                  .blockDimY = 1,
                                  .blockDimZ = 1,
                                  .hStream = stream,
                                  .attrs = &early,
                                  .numAttrs = launch->may_start_early};
    return sf_cuda_check(
        ENQUEUE(device, cuLaunchKernelEx(&shape, kernel->function, parameters, NULL)),
        "launch a kernel");
}

static samefold_status upload(void *device, void *stream, void *buffer, uint64_t offset,
                              const void *host, uint64_t size)
{
    const CUdeviceptr target = sf_cuda_address(buffer, offset);
    return sf_cuda_check(CALL(device, cuMemcpyHtoDAsync(target, host, size, stream)),
                         "copy to the device");
}

static samefold_status download(void *device, void *stream, void *host, void *buffer,
                                uint64_t offset, uint64_t size)
{
    const CUdeviceptr source = sf_cuda_address(buffer, offset);
    return sf_cuda_check(CALL(device, cuMemcpyDtoHAsync(host, source, size, stream)),
                         "copy from the device");
}

static samefold_status copy(void *device, void *stream, void *target, uint64_t target_offset,
                            void *source, uint64_t source_offset, uint64_t size)
{
    const CUdeviceptr to = sf_cuda_address(target, target_offset);
    const CUdeviceptr from = sf_cuda_address(source, source_offset);
    return sf_cuda_check(CALL(device, cuMemcpyDtoDAsync(to, from, size, stream)),
                         "copy within the device");
}

/* ---- Streams and events ---------------------------------------------------------------------- */

static void release_stream(void *device, void *stream)
{
    (void)CALL(device, cuStreamDestroy(stream));
}

/* The legacy stream cannot be used while a blocking stream is captured. Asking spoils no capture.
 */
static samefold_status identify_stream(void *device, void *stream, uint64_t *id)
{
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    const CUresult result = ENQUEUE(device, cuStreamIsCapturing(stream, &capture));
    if (result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT ||
        (result == CUDA_SUCCESS && capture != CU_STREAM_CAPTURE_STATUS_NONE))
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "the stream is part of a CUDA graph capture, and a graph would outlive the "
                       "context's cached plans and scratch; capture samefold_plan_run() instead");
    SF_TRY(sf_cuda_check(result, "query the stream"));
    if (!sf_cuda.stream_id)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "the driver cannot tell streams apart; install one of CUDA 12.0 or later, "
                       "or use a plan");
    unsigned long long number = 0;
    SF_TRY(sf_cuda_check(ENQUEUE(device, stream_id(stream, &number)), "query the stream"));
    *id = number;
    return SAMEFOLD_OK;
}

static void release_event(void *device, void *event)
{
    (void)CALL(device, cuEventDestroy(event));
}

static samefold_status record_with(void *device, void *stream, unsigned flags, void **event)
{
    CUevent marker = *event;
    if (!marker)
        SF_TRY(sf_cuda_check(CALL(device, cuEventCreate(&marker, flags)), "create an event"));
    const CUresult result = ENQUEUE(device, cuEventRecord(marker, stream));
    if (result == CUDA_SUCCESS)
        *event = marker;
    else if (!*event)
        release_event(device, marker);
    return sf_cuda_check(result, "record an event");
}

static samefold_status record(void *device, void *stream, void **event)
{
    return record_with(device, stream, CU_EVENT_DEFAULT, event);
}

static samefold_status mark(void *device, void *stream, void **event)
{
    return record_with(device, stream, CU_EVENT_DISABLE_TIMING, event);
}

static bool has_finished(void *device, void *event)
{
    return CALL(device, cuEventQuery(event)) == CUDA_SUCCESS;
}

static samefold_status follow(void *device, void *stream, void *event)
{
    return sf_cuda_check(ENQUEUE(device, cuStreamWaitEvent(stream, event, 0)),
                         "make a stream follow an event");
}

static samefold_status wait_stream(void *device, void *stream)
{
    return sf_cuda_check(CALL(device, cuStreamSynchronize(stream)), "finish the stream's work");
}

static samefold_status wait_event(void *device, void *event)
{
    return sf_cuda_check(CALL(device, cuEventSynchronize(event)), "wait for an event");
}

static samefold_status elapsed(void *device, void *start, void *end, double *seconds)
{
    SF_TRY(wait_event(device, start));
    SF_TRY(wait_event(device, end));
    float milliseconds = 0;
    const CUresult result = CALL(device, elapsed_time(&milliseconds, start, end));
    *seconds = milliseconds / 1e3;
    return sf_cuda_check(result, "time two events");
}

const sf_backend sf_cuda_backend = {
    .name = "cuda",
    .dlpack_device = SF_DLPACK_CUDA,
    .count = sf_cuda_count,
    .describe = sf_cuda_describe,
    .open = sf_cuda_open,
    .adopt = sf_cuda_adopt,
    .close = sf_cuda_close,
    .allocate = sf_cuda_allocate,
    .allocate_own = sf_cuda_allocate_own,
    .release = sf_cuda_release,
    .allocate_pinned = sf_cuda_allocate_pinned,
    .release_pinned = sf_cuda_release_pinned,
    .compile = compile,
    .compile_ahead = compile_ahead,
    .load = load,
    .unload = unload,
    .launch = launch_kernel,
    .upload = upload,
    .download = download,
    .copy = copy,
    .create_stream = sf_cuda_create_stream,
    .release_stream = release_stream,
    .identify_stream = identify_stream,
    .record = record,
    .mark = mark,
    .has_finished = has_finished,
    .release_event = release_event,
    .follow = follow,
    .wait = wait_stream,
    .wait_event = wait_event,
    .elapsed = elapsed,
};
