/* Runs a problem whose host arrays are too large to stage whole, a slab at a time. */
#ifndef SF_STREAMING_H
#define SF_STREAMING_H

#include "core/runtime/plan/staging_limit.h"

/* Of `run`, only the stream and the progress callback play a part. `errors` is an error record, if
 * the problem has tables. Returns when all is done. */
samefold_status sf_stream(const samefold_context *context, const sf_problem *problem,
                          const sf_place *places, void *errors, const samefold_run *run);

#endif
