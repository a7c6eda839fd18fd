/* The stretches of host memory that a run's arrays take up. */
#ifndef SF_REGIONS_H
#define SF_REGIONS_H

#include "core/problem/problem.h"

/* Whether the array has any element in host memory. */
static inline bool sf_is_on_host(const sf_operand *operand, const sf_place *place)
{
    return place->memory == SAMEFOLD_HOST && operand->layout.begin != operand->layout.end;
}

/* The address of a host array's element whose indices are all 0. */
static inline char *sf_host_address(const sf_place *place)
{
    return (char *)((uintptr_t)place->data + place->offset);
}

/* What one buffer stands for: an array, from its first byte to its last, or several that overlap.
 * Addresses are integers here, since they are compared across arrays, and are still NULL when a
 * plan is made ahead of its data. */
typedef struct sf_region {
    uintptr_t begin;
    uintptr_t end;
    bool written;
    /* Whether a driver may be given this very memory. It may work on a copy and then write all of
     * that back, so an output must have no gaps. Such a copy starts aligned, so every array must
     * lie a whole number of its elements from the start. */
    bool lendable;
} sf_region;

/* Where a copy of the region begins, in the host's addresses, so that arrays keep their alignment.
 */
static inline uintptr_t sf_copy_base(const sf_region *region)
{
    return region->begin - region->begin % SF_VECTOR_SIZE;
}

static inline int64_t sf_copy_size(const sf_region *region)
{
    return (int64_t)(region->end - sf_copy_base(region));
}

typedef struct sf_host_array {
    uintptr_t begin;
    uintptr_t end;
    int operand;
    int region;
} sf_host_array;

/* Both lists are in order of rising address. */
typedef struct sf_regions {
    int count;
    int array_count;
    sf_region list[SF_MAX_ARRAYS];
    sf_host_array arrays[SF_MAX_ARRAYS];
} sf_regions;

void sf_regions_find(sf_regions *regions, const sf_problem *problem, const sf_place *places);

/* The bytes that copies of the regions would take. */
typedef struct sf_demand {
    int64_t total;
    int64_t largest;
    int64_t scattered; /* In outputs with gaps, which even a device that works in place copies. */
} sf_demand;
sf_demand sf_staging_demand(const sf_problem *problem, const sf_place *places);

#endif
