/* Host arrays as kernels see them: in place where the device can do that, else as whole copies. */
#ifndef SF_STAGING_H
#define SF_STAGING_H

#include "core/runtime/plan/transfer.h"

/* A stretch of host memory that one buffer stands for. Arrays that overlap share one. */
typedef struct sf_region {
    uintptr_t base; /* A multiple of SF_VECTOR_SIZE, so that each array keeps its alignment. */
    int64_t size;
    bool written;
    void *buffer;
} sf_region;

/* All zeros is ready for use. It serves one run at a time. */
typedef struct sf_staging {
    int region_count;
    sf_region regions[SF_MAX_ARRAYS];
    sf_buffer copies[SF_MAX_ARRAYS]; /* For each region, unless it is used in place. */
    sf_place hosts[SF_MAX_ARRAYS];   /* Where the caller has each array. */
} sf_staging;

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

/* Whether an array must be copied in. An output must if a run leaves or uses some of it. */
bool sf_is_read(const sf_problem *problem, const sf_operand *operand);

/* The bytes that the regions would take. */
typedef struct sf_demand {
    int64_t total;
    int64_t largest;
} sf_demand;
sf_demand sf_staging_demand(const sf_problem *problem, const sf_place *places);

/* Makes the host arrays visible to the stream, and replaces their places by device ones. */
samefold_status sf_staging_begin(sf_staging *staging, const samefold_context *context,
                                 const sf_problem *problem, sf_place *places, void *stream);

/* Must follow every sf_staging_begin(), with the status so far. It waits, and unless something has
 * failed the outputs are then in the caller's memory. */
samefold_status sf_staging_end(sf_staging *staging, const samefold_context *context,
                               const sf_problem *problem, const sf_place *places, void *stream,
                               samefold_status status);

/* The bytes of device memory that it holds. */
int64_t sf_staging_size(const sf_staging *staging);
void sf_staging_free(sf_staging *staging, const samefold_context *context);

#endif
