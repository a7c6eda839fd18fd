/* Calling the driver from an application's thread, and leaving that thread as it was. */
#ifndef SF_CUDA_SCOPE_H
#define SF_CUDA_SCOPE_H

#include <stdbool.h>

#include "backend_cuda/api.h"

/* Each makes one call of the driver with `context` current, unless that is NULL, and with the
 * default floating-point environment. It yields the call's CUresult.
 *
 * While any thread captures a graph in global mode, CUDA fails other threads' calls that allocate,
 * free, load or wait, and invalidates the capture. So SF_CUDA_CALL() also puts the thread in
 * relaxed capture mode, which is exempt. SF_CUDA_ENQUEUE() spares that cost, for the calls of a
 * plan's run: any capture allows those. */
#define SF_CUDA_CALL(context, call) SF_CUDA_INSIDE(context, true, call)
#define SF_CUDA_ENQUEUE(context, call) SF_CUDA_INSIDE(context, false, call)

#define SF_CUDA_INSIDE(context, relaxes, call)                                                     \
    sf_cuda_leave(sf_cuda_enter(context, relaxes) ? sf_cuda.call : CUDA_SUCCESS)

/* These never nest. The second returns the first's failure, or else `result`. */
bool sf_cuda_enter(CUcontext context, bool relaxes);
CUresult sf_cuda_leave(CUresult result);

#endif
