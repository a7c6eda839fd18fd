/* How the patches of a pass of kernels/schedules/tiles.cl are shared among groups and lanes. */
#ifndef SF_TILING_H
#define SF_TILING_H

#include "core/schedules/gpu/limits.h"

/* The lanes whose accesses to memory are served together. */
enum { SF_WARP_SIZE = 32 };

typedef struct sf_tiling {
    int64_t group_size;
    int64_t
        team; /* Slots that shuffles fold before they reach local memory: a sub-group's, or 1. */
    int64_t rounds; /* The most slots for each lane, which sizes the local memory. */
    int64_t depth;  /* Levels in a lane's stack. */
    int64_t steps;  /* Patches in a slot. */
    int64_t slots;  /* For each pack. */
    int64_t packs;  /* In a tile. */
    bool alone;     /* The pass is one tile, of one pack. */
} sf_tiling;

sf_tiling sf_choose_tiling(const sf_job *job, sf_patch patch, bool lanes_run_down);

#endif
