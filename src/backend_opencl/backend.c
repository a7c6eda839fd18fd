/* The OpenCL backend's table, and its calls on an open device. core/backend.h has the contracts. */
#include "core/backend.h"

#include "backend_opencl/compiler.h"
#include "backend_opencl/device.h"
#include "core/host/floats.h"

/* ---- Queues ---------------------------------------------------------------------------------- */

static cl_command_queue queue_of(const sf_opencl_device *device, void *stream)
{
    return stream ? stream : device->queue;
}

/* Gives the stream's queue, ready for a command that must follow all the earlier ones. */
static samefold_status ordered_queue(const sf_opencl_device *device, void *stream,
                                     cl_command_queue *queue)
{
    *queue = queue_of(device, stream);
    cl_command_queue_properties properties = 0;
    cl_int result = sf_opencl.clGetCommandQueueInfo(*queue, CL_QUEUE_PROPERTIES, sizeof properties,
                                                    &properties, NULL);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        result = sf_opencl.clEnqueueBarrierWithWaitList(*queue, 0, NULL, NULL);
    return sf_opencl_check(result, "use the queue");
}

static samefold_status wait_stream(void *device, void *stream)
{
    SF_DEFAULT_FLOATS();
    return sf_opencl_check(sf_opencl.clFinish(queue_of(device, stream)), "finish the queue's work");
}

/* ---- Memory ---------------------------------------------------------------------------------- */

static samefold_status create_buffer(const sf_opencl_device *device, cl_mem_flags flags,
                                     uint64_t size, void *host, void **buffer)
{
    SF_DEFAULT_FLOATS();
    cl_int result = CL_SUCCESS;
    *buffer = sf_opencl.clCreateBuffer(device->context, flags, size, host, &result);
    return sf_opencl_check(result, "allocate a buffer");
}

static samefold_status allocate(void *device, uint64_t size, void **buffer)
{
    return create_buffer(device, CL_MEM_READ_WRITE, size, NULL, buffer);
}

static samefold_status allocate_own(void *device, uint64_t size, const void *contents,
                                    void **buffer)
{
    return create_buffer(device, CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0), size,
                         (void *)contents, buffer);
}

static void release(void *device, void *buffer)
{
    (void)device;
    SF_DEFAULT_FLOATS();
    sf_opencl.clReleaseMemObject(buffer);
}

static samefold_status allocate_pinned(void *device, uint64_t size, sf_pinned *pinned)
{
    SF_DEFAULT_FLOATS();
    const sf_opencl_device *self = device;
    *pinned = (sf_pinned){0};
    void *buffer = NULL;
    SF_TRY(create_buffer(device, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, NULL, &buffer));
    cl_int result = CL_SUCCESS;
    void *host =
        sf_opencl.clEnqueueMapBuffer(self->own_queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                     0, size, 0, NULL, NULL, &result);
    if (result == CL_SUCCESS)
        *pinned = (sf_pinned){host, buffer};
    else
        release(device, buffer);
    return sf_opencl_check(result, "pin host memory");
}

static void release_pinned(void *device, const sf_pinned *pinned)
{
    SF_DEFAULT_FLOATS();
    cl_command_queue queue = ((const sf_opencl_device *)device)->own_queue;
    sf_opencl.clEnqueueUnmapMemObject(queue, pinned->handle, pinned->host, 0, NULL, NULL);
    sf_opencl.clFinish(queue);
    release(device, pinned->handle);
}

static samefold_status wrap(void *device, void *host, uint64_t size, bool written, void **buffer)
{
    const cl_mem_flags access = written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    return create_buffer(device, access | CL_MEM_USE_HOST_PTR, size, host, buffer);
}

/* ---- Work ------------------------------------------------------------------------------------ */

static cl_int set_and_enqueue(cl_command_queue queue, cl_kernel kernel, const sf_launch *launch)
{
    const size_t block_size = (size_t)launch->word_count * sizeof *launch->words;
    cl_int result = sf_opencl.clSetKernelArg(kernel, 0, block_size, launch->words);
    for (int i = 0; i < launch->buffer_count && result == CL_SUCCESS; i++)
        result =
            sf_opencl.clSetKernelArg(kernel, (cl_uint)i + 1, sizeof(cl_mem), &launch->buffers[i]);
    if (result != CL_SUCCESS)
        return result;
    const size_t lanes = (size_t)launch->group_size;
    const size_t all_lanes = lanes * (size_t)launch->group_count;
    return sf_opencl.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &all_lanes, &lanes, 0, NULL,
                                            NULL);
}

static samefold_status launch_kernel(void *device, void *stream, const sf_program *program,
                                     const sf_launch *launch)
{
    SF_DEFAULT_FLOATS();
    sf_opencl_kernel *kernel = program->handle;
    cl_command_queue queue;
    SF_TRY(ordered_queue(device, stream, &queue));
    pthread_mutex_lock(&kernel->lock);
    const cl_int result = set_and_enqueue(queue, kernel->kernel, launch);
    pthread_mutex_unlock(&kernel->lock);
    return sf_opencl_check(result, "launch a kernel");
}

static samefold_status upload(void *device, void *stream, void *buffer, uint64_t offset,
                              const void *host, uint64_t size)
{
    SF_DEFAULT_FLOATS();
    cl_command_queue queue;
    SF_TRY(ordered_queue(device, stream, &queue));
    return sf_opencl_check(
        sf_opencl.clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, size, host, 0, NULL, NULL),
        "copy to the device");
}

static samefold_status download(void *device, void *stream, void *host, void *buffer,
                                uint64_t offset, uint64_t size)
{
    SF_DEFAULT_FLOATS();
    cl_command_queue queue;
    SF_TRY(ordered_queue(device, stream, &queue));
    return sf_opencl_check(
        sf_opencl.clEnqueueReadBuffer(queue, buffer, CL_FALSE, offset, size, host, 0, NULL, NULL),
        "copy from the device");
}

static samefold_status copy(void *device, void *stream, void *target, uint64_t target_offset,
                            void *source, uint64_t source_offset, uint64_t size)
{
    SF_DEFAULT_FLOATS();
    cl_command_queue queue;
    SF_TRY(ordered_queue(device, stream, &queue));
    return sf_opencl_check(sf_opencl.clEnqueueCopyBuffer(queue, source, target, source_offset,
                                                         target_offset, size, 0, NULL, NULL),
                           "copy within the device");
}

/* ---- Streams and events ---------------------------------------------------------------------- */

static void release_stream(void *device, void *stream)
{
    (void)device;
    SF_DEFAULT_FLOATS();
    sf_opencl.clReleaseCommandQueue(stream);
}

/* A queue is deleted only after its commands have finished, so its handle will do. */
static samefold_status identify_stream(void *device, void *stream, uint64_t *id)
{
    *id = (uintptr_t)queue_of(device, stream);
    return SAMEFOLD_OK;
}

static void release_event(void *device, void *event)
{
    (void)device;
    SF_DEFAULT_FLOATS();
    sf_opencl.clReleaseEvent(event);
}

static samefold_status record(void *device, void *stream, void **event)
{
    SF_DEFAULT_FLOATS();
    cl_command_queue queue = queue_of(device, stream);
    cl_event marker = NULL;
    SF_TRY(sf_opencl_check(sf_opencl.clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker),
                           "record an event"));
    /* Another queue may follow only an event that has been flushed. */
    const cl_int result = sf_opencl.clFlush(queue);
    if (result == CL_SUCCESS)
        *event = marker;
    else
        release_event(device, marker);
    return sf_opencl_check(result, "flush the queue");
}

static samefold_status mark(void *device, void *stream, void **event)
{
    void *earlier = *event;
    SF_TRY(record(device, stream, event));
    if (earlier)
        release_event(device, earlier);
    return SAMEFOLD_OK;
}

/* A command that ended in an error has a negative status. */
static bool has_finished(void *device, void *event)
{
    (void)device;
    SF_DEFAULT_FLOATS();
    cl_int status = CL_QUEUED;
    return sf_opencl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                    &status, NULL) == CL_SUCCESS &&
           status <= CL_COMPLETE;
}

static samefold_status follow(void *device, void *stream, void *event)
{
    SF_DEFAULT_FLOATS();
    cl_event awaited = event;
    return sf_opencl_check(
        sf_opencl.clEnqueueBarrierWithWaitList(queue_of(device, stream), 1, &awaited, NULL),
        "make a queue follow an event");
}

static samefold_status wait_event(void *device, void *event)
{
    (void)device;
    SF_DEFAULT_FLOATS();
    cl_event awaited = event;
    return sf_opencl_check(sf_opencl.clWaitForEvents(1, &awaited), "wait for an event");
}

static samefold_status completion_time(void *device, void *event, cl_ulong *nanoseconds)
{
    SF_TRY(wait_event(device, event));
    return sf_opencl_check(sf_opencl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                                             sizeof *nanoseconds, nanoseconds,
                                                             NULL),
                           "time an event");
}

static samefold_status elapsed(void *device, void *start, void *end, double *seconds)
{
    SF_DEFAULT_FLOATS();
    cl_ulong from = 0;
    cl_ulong to = 0;
    SF_TRY(completion_time(device, start, &from));
    SF_TRY(completion_time(device, end, &to));
    *seconds = (double)(int64_t)(to - from) / 1e9;
    return SAMEFOLD_OK;
}

const sf_backend sf_opencl_backend = {
    .name = "opencl",
    .dlpack_device = SF_DLPACK_OPENCL,
    .count = sf_opencl_count,
    .describe = sf_opencl_describe,
    .open = sf_opencl_open,
    .adopt = sf_opencl_adopt,
    .close = sf_opencl_close,
    .allocate = allocate,
    .allocate_own = allocate_own,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .wrap = wrap,
    .compile = sf_opencl_compile,
    .load = sf_opencl_load_binary,
    .unload = sf_opencl_unload,
    .launch = launch_kernel,
    .upload = upload,
    .download = download,
    .copy = copy,
    .create_stream = sf_opencl_create_stream,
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
