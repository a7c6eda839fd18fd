/* Cuts a problem whose host arrays are too large to stage into slabs: boxes of its iteration shape,
 * each with consecutive positions. */
#ifndef SF_SLABS_H
#define SF_SLABS_H

#include "core/problem/problem.h"

/* In bytes. */
typedef struct sf_slab_limits {
    int64_t total; /* For the slabs in flight and the stack together. */
    int64_t slab;
    int64_t stack;
    int in_flight;
} sf_slab_limits;

typedef struct sf_slabs {
    int64_t count;
    int64_t extents[SAMEFOLD_MAX_RANK]; /* Slabs at the far edges are smaller. */
    int axes[SAMEFOLD_MAX_RANK];        /* In the order of the visit, the slowest first. */
    /* If slabs cut the folded axes, each output keeps a stack of this many nodes on the device,
     * for the positions seen so far. Otherwise both are 0. */
    int stack_depth;
    int64_t stack_size;
} sf_slabs;

/* Fails, with the sizes, if even one element passes the limits. */
samefold_status sf_slabs_choose(sf_slabs *slabs, const sf_problem *problem,
                                const sf_slab_limits *limits);

/* Makes `slab` the part of `whole` with this number. Slabs with the same outputs follow each other,
 * by rising position. */
void sf_slabs_crop(const sf_slabs *slabs, int64_t number, const sf_problem *whole,
                   sf_problem *slab);

#endif
