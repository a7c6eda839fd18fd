/* Runs a problem whose host arrays are too large to stage whole, a slab at a time. */
#ifndef SF_STREAMING_H
#define SF_STREAMING_H

#include "core/runtime/context.h"

/* The staging limit of a device that copies, unless the caller sets one. Beyond this size, planning
 * each slab costs nothing beside copying it. */
enum { SF_DEFAULT_STAGING_LIMIT = 256 << 20 };

/* Says whether the host arrays at `places` have to stream. Fails, with the sizes, if they can
 * neither stream nor be staged whole. */
samefold_status sf_must_stream(const samefold_context *context, const sf_problem *problem,
                               const sf_place *places, bool *streams);

/* Of `run`, only the stream and the progress callback play a part. `errors` is an error record, if
 * the problem has tables. Returns when all is done. */
samefold_status sf_stream(const samefold_context *context, const sf_problem *problem,
                          const sf_place *places, void *errors, const samefold_run *run);

#endif
