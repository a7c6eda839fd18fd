#include "core/runtime/plan/transfer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/log.h"
#include "core/base/numbers.h"

samefold_status sf_buffer_reserve(sf_buffer *buffer, const samefold_context *context, int64_t size)
{
    if (size <= buffer->capacity)
        return SAMEFOLD_OK;
    sf_buffer_release(buffer, context);
    SF_TRY(context->backend->allocate_own(context->device, (uint64_t)size, NULL, &buffer->handle));
    buffer->capacity = size;
    return SAMEFOLD_OK;
}

void sf_buffer_release(sf_buffer *buffer, const samefold_context *context)
{
    if (buffer->capacity > 0)
        context->backend->release(context->device, buffer->handle);
    *buffer = (sf_buffer){0};
}

samefold_status sf_upload(const samefold_context *context, void *stream, void *buffer,
                          uint64_t offset, const void *host, uint64_t size)
{
    if (size == 0)
        return SAMEFOLD_OK;
    sf_log("copy %" PRIu64 " bytes from host to device", size);
    return context->backend->upload(context->device, stream, buffer, offset, host, size);
}

samefold_status sf_download(const samefold_context *context, void *stream, void *host, void *buffer,
                            uint64_t offset, uint64_t size)
{
    if (size == 0)
        return SAMEFOLD_OK;
    sf_log("copy %" PRIu64 " bytes from device to host", size);
    return context->backend->download(context->device, stream, host, buffer, offset, size);
}

samefold_status sf_settle(const samefold_context *context, void *stream, samefold_status status)
{
    if (status == SAMEFOLD_OK)
        return context->backend->wait(context->device, stream);
    sf_text cause = {0};
    sf_text_add(&cause, samefold_error_message());
    if (context->backend->wait(context->device, stream) != SAMEFOLD_OK && !cause.failed)
        sf_set_message("%s", cause.data);
    sf_text_free(&cause);
    return status;
}

/* One loop of a copy. Strides are in bytes. */
typedef struct loop {
    int64_t extent;
    int64_t target_stride;
    int64_t source_stride;
} loop;

/* The loops that visit every element of `target`, the tightest first. A run of elements that is
 * contiguous in both views becomes one block. */
typedef struct loop_nest {
    int64_t block_size;
    int count;
    loop loops[SAMEFOLD_MAX_RANK];
} loop_nest;

static loop_nest nest_loops(const sf_layout *target, const sf_layout *source)
{
    const int64_t size = (int64_t)samefold_type_size(target->type);
    loop sorted[SAMEFOLD_MAX_RANK];
    int count = 0;
    for (int axis = 0; axis < target->rank; axis++) {
        const loop next = {target->shape[axis], target->strides[axis] * size,
                           source->strides[axis] * size};
        if (next.target_stride == 0)
            continue;
        int at = count++;
        for (; at > 0 && sf_abs(sorted[at - 1].target_stride) > sf_abs(next.target_stride); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = next;
    }

    loop_nest nest = {.block_size = size};
    for (int i = 0; i < count; i++) {
        if (nest.count == 0 && sorted[i].target_stride == nest.block_size &&
            sorted[i].source_stride == nest.block_size)
            nest.block_size *= sorted[i].extent;
        else
            nest.loops[nest.count++] = sorted[i];
    }
    return nest;
}

bool sf_has_gaps(const sf_layout *layout)
{
    int64_t room = (layout->end - layout->begin) / (int64_t)samefold_type_size(layout->type);
    for (int axis = 0; axis < layout->rank; axis++)
        if (layout->strides[axis] != 0)
            room = sf_divide_up(room, layout->shape[axis]);
    return room > 1;
}

static inline void copy_blocks(char *target, const char *source, loop along, size_t size)
{
    for (int64_t i = 0; i < along.extent; i++)
        memcpy(target + i * along.target_stride, source + i * along.source_stride, size);
}

/* A constant size turns memcpy() into one load and one store. */
static void copy_row(char *target, const char *source, loop along, size_t size)
{
    switch (size) {
    case 1:
        copy_blocks(target, source, along, 1);
        break;
    case 2:
        copy_blocks(target, source, along, 2);
        break;
    case 4:
        copy_blocks(target, source, along, 4);
        break;
    case 8:
        copy_blocks(target, source, along, 8);
        break;
    default:
        copy_blocks(target, source, along, size);
    }
}

void sf_copy_elements(void *target, const sf_layout *target_layout, const void *source,
                      const sf_layout *source_layout)
{
    if (target_layout->begin == target_layout->end)
        return;
    const loop_nest nest = nest_loops(target_layout, source_layout);
    const loop row = nest.count > 0 ? nest.loops[0] : (loop){.extent = 1};
    int64_t indices[SAMEFOLD_MAX_RANK] = {0};
    int64_t to = 0;
    int64_t from = 0;
    for (;;) {
        copy_row((char *)target + to, (const char *)source + from, row, (size_t)nest.block_size);
        int level = 1;
        for (; level < nest.count && indices[level] == nest.loops[level].extent - 1; level++) {
            to -= indices[level] * nest.loops[level].target_stride;
            from -= indices[level] * nest.loops[level].source_stride;
            indices[level] = 0;
        }
        if (level >= nest.count)
            return;
        indices[level]++;
        to += nest.loops[level].target_stride;
        from += nest.loops[level].source_stride;
    }
}

samefold_status sf_download_elements(const samefold_context *context, void *stream, void *target,
                                     const sf_layout *target_layout, const sf_place *source,
                                     const sf_layout *source_layout)
{
    const uint64_t size = (uint64_t)(source_layout->end - source_layout->begin);
    char *temporary = malloc(size);
    if (!temporary)
        return SF_OUT_OF_HOST_MEMORY();
    samefold_status status = sf_download(context, stream, temporary, source->data,
                                         source->offset + (uint64_t)source_layout->begin, size);
    status = sf_settle(context, stream, status);
    if (status == SAMEFOLD_OK)
        sf_copy_elements(target, target_layout, temporary - source_layout->begin, source_layout);
    free(temporary);
    return status;
}
