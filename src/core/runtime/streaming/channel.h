/* A channel is one slab's way through the device: pack, copy in, compute, copy out, unpack. Two
 * channels, on two streams, let one slab's copies overlap another's kernels. */
#ifndef SF_CHANNEL_H
#define SF_CHANNEL_H

#include "core/runtime/plan/routine.h"
#include "core/runtime/plan/staging.h"

/* A slab is folded, and then merged with those before it. */
enum { SF_CHANNEL_ROUTINES = 2 };

/* Start with zeros, and set the first three fields. */
typedef struct sf_channel {
    const samefold_context *context;
    void *stream;
    void *errors;

    bool busy;
    sf_problem given;                 /* The slab, in the caller's arrays. */
    sf_problem packed;                /* The same, with its scattered host arrays made dense. */
    sf_place places[SF_MAX_OPERANDS]; /* Where the kernels find those. */
    sf_pinned packing;
    int64_t packing_size;
    sf_staging staging;
    sf_buffer scratch;
    int routine_count;
    sf_routine routines[SF_CHANNEL_ROUTINES];
} sf_channel;

/* Enqueues the copies in for `given`, on a channel that is not busy. */
samefold_status sf_channel_load(sf_channel *channel);

/* Plans `packed` as it now stands, and enqueues its passes. */
samefold_status sf_channel_compute(sf_channel *channel);

/* Waits for a busy channel and, if `status` and all else is well, stores its outputs. */
samefold_status sf_channel_unload(sf_channel *channel, samefold_status status);

/* The channel must not be busy. Its stream is the caller's to release. */
void sf_channel_free(sf_channel *channel);

#endif
