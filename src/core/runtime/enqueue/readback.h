/* Clears and reads error records without making the host wait. A copy to or from ordinary host
 * memory may wait for its stream, so these go through pinned memory. Thread-safe. */
#ifndef SF_READBACK_H
#define SF_READBACK_H

#include <pthread.h>

#include "core/runtime/context.h"

typedef struct sf_readback {
    const samefold_context *context;
    pthread_mutex_t mutex; /* Guards the rest. */
    /* The first sf_readback_clear() makes these two, so most contexts never have them. */
    void *stream;
    sf_pinned pinned; /* Room for the copies of records, and then a record with no error. */
    uint64_t in_use;  /* A bit for each copy. */
} sf_readback;

#define SF_READBACK_INITIALIZER(owner)                                                             \
    {                                                                                              \
        .context = (owner), .mutex = PTHREAD_MUTEX_INITIALIZER                                     \
    }

/* Nothing that it enqueued may still be in flight. */
void sf_readback_free(sf_readback *readback);

/* Enqueues the clearing of a new record. */
samefold_status sf_readback_clear(sf_readback *readback, void *record, void *stream);

/* Starts to copy such a record, which no work in flight may use, and moves `*event` to the end of
 * that copy. Gives where the bytes will be, or NULL if the caller must try again later. */
const void *sf_readback_begin(sf_readback *readback, void *record, void **event);

/* Gives back the room of a copy whose event has finished. */
void sf_readback_end(sf_readback *readback, const void *copy);

#endif
