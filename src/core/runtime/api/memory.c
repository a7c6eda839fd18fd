/* The public calls for device memory. */
#include <inttypes.h>

#include "core/base/log.h"
#include "core/runtime/context.h"

samefold_status samefold_allocate(samefold_context *context, uint64_t size, void **buffer)
{
    if (!buffer)
        return SF_REFUSE("buffer is NULL");
    *buffer = NULL;
    SF_TRY(sf_context_check(context));
    const int64_t largest = context->description.capabilities.largest_buffer;
    if (size > (uint64_t)largest)
        return SF_FAIL(SAMEFOLD_ERROR_MEMORY,
                       "the device is out of memory: its largest buffer is %" PRId64
                       " bytes, not %" PRIu64 "; split the array, or pass it in host memory",
                       largest, size);
    return context->backend->allocate(context->device, size ? size : 1, buffer);
}

void samefold_free(samefold_context *context, void *buffer)
{
    if (context && buffer && !sf_is_inherited(context->process))
        context->backend->release(context->device, buffer);
}

static samefold_status check_copy(const samefold_context *context, const void *buffer,
                                  uint64_t offset, const void *host, uint64_t size)
{
    SF_TRY(sf_context_check(context));
    if (size > 0 && (!buffer || !host))
        return SF_REFUSE("%s is NULL", buffer ? "host" : "buffer");
    if (size > INT64_MAX || offset > INT64_MAX - size)
        return SF_REFUSE("offset %" PRIu64 " plus size %" PRIu64 " overflows", offset, size);
    return SAMEFOLD_OK;
}

samefold_status samefold_upload(samefold_context *context, void *buffer, uint64_t offset,
                                const void *host, uint64_t size)
{
    SF_TRY(check_copy(context, buffer, offset, host, size));
    if (size == 0)
        return SAMEFOLD_OK;
    sf_log("copy %" PRIu64 " bytes from host to device", size);
    SF_TRY(context->backend->upload(context->device, NULL, buffer, offset, host, size));
    return context->backend->wait(context->device, NULL);
}

samefold_status samefold_download(samefold_context *context, void *host, void *buffer,
                                  uint64_t offset, uint64_t size)
{
    SF_TRY(check_copy(context, buffer, offset, host, size));
    if (size == 0)
        return SAMEFOLD_OK;
    sf_log("copy %" PRIu64 " bytes from device to host", size);
    SF_TRY(context->backend->download(context->device, NULL, host, buffer, offset, size));
    return context->backend->wait(context->device, NULL);
}
