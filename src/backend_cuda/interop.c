#include "samefold_cuda.h"

#include "core/runtime/api/context.h"

samefold_status samefold_cuda_context_create(struct CUctx_st *cuda,
                                             const samefold_context_options *options,
                                             samefold_context **context)
{
    return sf_context_adopt(&sf_cuda_backend, cuda, options, context);
}
