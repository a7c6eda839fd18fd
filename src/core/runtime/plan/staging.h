/* Host arrays as kernels see them: in place where the device can do that, else as whole copies. */
#ifndef SF_STAGING_H
#define SF_STAGING_H

#include "core/runtime/plan/regions.h"
#include "core/runtime/plan/transfer.h"

/* The buffer that stands for a region during one run. */
typedef struct sf_staged {
    void *buffer;
    uintptr_t base; /* The host address that the buffer's first byte stands for. */
    char *shadow;   /* Host memory of our own that is wrapped instead, if it is not lendable. */
} sf_staged;

/* All zeros is ready for use. It serves one run at a time. */
typedef struct sf_staging {
    sf_regions regions;
    sf_staged staged[SF_MAX_ARRAYS]; /* For each region. */
    sf_buffer copies[SF_MAX_ARRAYS]; /* Likewise, unless the device works in place. */
    sf_place hosts[SF_MAX_ARRAYS];   /* Where the caller has each array. */
} sf_staging;

/* Whether an array must be copied in. An output must if a run leaves or uses some of it. */
bool sf_is_read(const sf_problem *problem, const sf_operand *operand);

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
