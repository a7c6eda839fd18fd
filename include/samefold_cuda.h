/* Samefold inside an application's own CUDA context.
 *
 * Most applications need nothing from this header. A context on "cuda:N" works in that device's
 * primary context, as the CUDA runtime does, so it takes the runtime's pointers, streams and
 * events as they are. A NULL stream is the legacy default stream. Every call leaves the thread's
 * current CUDA context as it was. */
#ifndef SAMEFOLD_CUDA_H
#define SAMEFOLD_CUDA_H

#include "samefold.h"

#ifdef __cplusplus
extern "C" {
#endif

struct CUctx_st; /* A CUcontext points to one. */

/* Makes a context that works in `cuda`, or in the thread's current CUDA context if that is NULL.
 * The CUDA context must outlive it. `options` may be NULL, and its `device` plays no part. */
SAMEFOLD_API samefold_status samefold_cuda_context_create(struct CUctx_st *cuda,
                                                          const samefold_context_options *options,
                                                          samefold_context **context);

#ifdef __cplusplus
}
#endif

#endif
