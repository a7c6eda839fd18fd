/* Whether host arrays may be staged whole. */
#ifndef SF_STAGING_LIMIT_H
#define SF_STAGING_LIMIT_H

#include "core/runtime/context.h"
#include "core/runtime/plan/regions.h"

/* The staging limit of a device that copies, unless the caller sets one. Beyond this size, planning
 * each slab costs nothing beside copying it. */
enum { SF_DEFAULT_STAGING_LIMIT = 256 << 20 };

/* The most device memory that one call stages host arrays through, in bytes. */
int64_t sf_staging_limit(const samefold_context *context);

/* Fails if arrays that cannot be cut up do not fit. The default limit does not apply to them. */
samefold_status sf_check_unstreamed(const samefold_context *context, sf_demand demand,
                                    const char *what);

/* Says whether the host arrays at `places` have to stream. Fails, with the sizes, if they can
 * neither stream nor be staged whole. */
samefold_status sf_must_stream(const samefold_context *context, const sf_problem *problem,
                               const sf_place *places, bool *streams);

#endif
