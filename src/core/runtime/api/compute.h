/* The one-call function, for callers inside the library. */
#ifndef SF_COMPUTE_H
#define SF_COMPUTE_H

#include "core/runtime/context.h"

/* samefold_compute() for a problem that has been read already. */
samefold_status sf_compute(samefold_context *context, const sf_problem *problem, void *stream);

#endif
