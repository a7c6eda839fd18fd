/* One slab's way through the device: pack, copy in, compute, copy out, unpack. Two lanes, on two
 * streams, let one slab's copies overlap another's kernels. */
#ifndef SF_LANE_H
#define SF_LANE_H

#include "core/runtime/plan/routine.h"
#include "core/runtime/plan/staging.h"

/* A slab is folded, and then merged with those before it. */
enum { SF_LANE_ROUTINES = 2 };

/* Start with zeros, and set the first three fields. */
typedef struct sf_lane {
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
    sf_routine routines[SF_LANE_ROUTINES];
} sf_lane;

/* Enqueues the copies in for `given`, on a lane that is not busy. */
samefold_status sf_lane_load(sf_lane *lane);

/* Plans `packed` as it now stands, and enqueues its passes. */
samefold_status sf_lane_compute(sf_lane *lane);

/* Waits for a busy lane and, if `status` and all else is well, stores its outputs. */
samefold_status sf_lane_unload(sf_lane *lane, samefold_status status);

/* The lane must not be busy. Its stream is the caller's to release. */
void sf_lane_free(sf_lane *lane);

#endif
