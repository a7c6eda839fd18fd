#include "samefold_opencl.h"

#include "core/runtime/api/context.h"

samefold_status samefold_opencl_context_create(struct _cl_command_queue *queue,
                                               const samefold_context_options *options,
                                               samefold_context **context)
{
    return sf_context_adopt(&sf_opencl_backend, queue, options, context);
}
