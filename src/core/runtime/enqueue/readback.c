#include "core/runtime/enqueue/readback.h"

#include <string.h>

#include "core/runtime/plan/data_errors.h"

enum { COPY_COUNT = 64 }; /* The bits of `in_use`. */

static char *record_at(const sf_readback *readback, int position)
{
    return (char *)readback->pinned.host + (size_t)position * SF_ERROR_RECORD_SIZE;
}

static samefold_status set_up(sf_readback *readback)
{
    const samefold_context *context = readback->context;
    if (!readback->stream) {
        void *stream = NULL;
        SF_TRY(context->backend->create_stream(context->device, &stream));
        readback->stream = stream;
    }
    if (!readback->pinned.host) {
        sf_pinned pinned;
        SF_TRY(context->backend->allocate_pinned(
            context->device, (uint64_t)(COPY_COUNT + 1) * SF_ERROR_RECORD_SIZE, &pinned));
        readback->pinned = pinned;
        memset(record_at(readback, COPY_COUNT), SF_NO_ERROR_BYTE, SF_ERROR_RECORD_SIZE);
    }
    return SAMEFOLD_OK;
}

void sf_readback_free(sf_readback *readback)
{
    const samefold_context *context = readback->context;
    if (readback->pinned.host)
        context->backend->release_pinned(context->device, &readback->pinned);
    if (readback->stream)
        context->backend->release_stream(context->device, readback->stream);
    pthread_mutex_destroy(&readback->mutex);
}

samefold_status sf_readback_clear(sf_readback *readback, void *record, void *stream)
{
    pthread_mutex_lock(&readback->mutex);
    const samefold_status status = set_up(readback);
    pthread_mutex_unlock(&readback->mutex);
    SF_TRY(status);
    const samefold_context *context = readback->context;
    return context->backend->upload(context->device, stream, record, 0,
                                    record_at(readback, COPY_COUNT), SF_ERROR_RECORD_SIZE);
}

static char *take_room(sf_readback *readback)
{
    char *copy = NULL;
    pthread_mutex_lock(&readback->mutex);
    if (readback->in_use != UINT64_MAX) {
        const int position = __builtin_ctzll(~readback->in_use);
        readback->in_use |= UINT64_C(1) << position;
        copy = record_at(readback, position);
    }
    pthread_mutex_unlock(&readback->mutex);
    return copy;
}

const void *sf_readback_begin(sf_readback *readback, void *record, void **event)
{
    char *copy = take_room(readback);
    if (!copy)
        return NULL;
    const sf_backend *backend = readback->context->backend;
    void *device = readback->context->device;
    if (backend->download(device, readback->stream, copy, record, 0, SF_ERROR_RECORD_SIZE) ==
        SAMEFOLD_OK) {
        if (backend->mark(device, readback->stream, event) == SAMEFOLD_OK)
            return copy;
        (void)backend->wait(device, readback->stream);
    }
    sf_readback_end(readback, copy);
    return NULL;
}

void sf_readback_end(sf_readback *readback, const void *copy)
{
    const ptrdiff_t position = ((const char *)copy - record_at(readback, 0)) / SF_ERROR_RECORD_SIZE;
    pthread_mutex_lock(&readback->mutex);
    readback->in_use &= ~(UINT64_C(1) << position);
    pthread_mutex_unlock(&readback->mutex);
}
