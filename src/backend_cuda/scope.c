#include "backend_cuda/scope.h"

#include "core/host/floats.h"

/* What the thread's last sf_cuda_enter() changed. */
static _Thread_local struct {
    CUresult result;
    bool pushed; /* A context that is already current needs no push, and so no pop. */
    bool relaxed;
    CUstreamCaptureMode mode;
    sf_floats floats;
} entered;

static CUresult make_current(CUcontext context)
{
    CUcontext current = NULL;
    CUresult result = sf_cuda.cuCtxGetCurrent(&current);
    if (result == CUDA_SUCCESS && current != context) {
        result = sf_cuda.cuCtxPushCurrent(context);
        entered.pushed = result == CUDA_SUCCESS;
    }
    return result;
}

bool sf_cuda_enter(CUcontext context, bool relaxes)
{
    entered.floats = sf_floats_reset();
    entered.pushed = false;
    entered.result = context ? make_current(context) : CUDA_SUCCESS;
    entered.mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    entered.relaxed =
        relaxes && sf_cuda.cuThreadExchangeStreamCaptureMode(&entered.mode) == CUDA_SUCCESS;
    return entered.result == CUDA_SUCCESS;
}

CUresult sf_cuda_leave(CUresult result)
{
    if (entered.relaxed)
        sf_cuda.cuThreadExchangeStreamCaptureMode(&entered.mode);
    CUcontext popped;
    if (entered.pushed)
        sf_cuda.cuCtxPopCurrent(&popped);
    sf_floats_restore(&entered.floats);
    return entered.result == CUDA_SUCCESS ? result : entered.result;
}
