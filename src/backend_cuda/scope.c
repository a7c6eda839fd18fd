#include "backend_cuda/scope.h"

#include "core/host/floats.h"

/* What the thread's last sf_cuda_enter() changed. */
static _Thread_local struct {
    CUresult result;
    bool pushed; /* A context that is already current needs no push, and so no pop. */
    bool relaxed;
    bool isolated;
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

bool sf_cuda_enter(CUcontext context, bool isolated)
{
    entered.pushed = false;
    entered.isolated = isolated;
    entered.result = context ? make_current(context) : CUDA_SUCCESS;
    if (isolated) {
        entered.floats = sf_floats_reset(true);
        entered.mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        entered.relaxed = sf_cuda.cuThreadExchangeStreamCaptureMode(&entered.mode) == CUDA_SUCCESS;
    }
    return entered.result == CUDA_SUCCESS;
}

CUresult sf_cuda_leave(CUresult result)
{
    if (entered.isolated) {
        if (entered.relaxed)
            sf_cuda.cuThreadExchangeStreamCaptureMode(&entered.mode);
        sf_floats_restore(&entered.floats);
    }
    CUcontext popped;
    if (entered.pushed)
        sf_cuda.cuCtxPopCurrent(&popped);
    return entered.result == CUDA_SUCCESS ? result : entered.result;
}
