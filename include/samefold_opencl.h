/* Samefold inside an application's own OpenCL context. */
#ifndef SAMEFOLD_OPENCL_H
#define SAMEFOLD_OPENCL_H

#include "samefold.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTNEXTLINE(bugprone-reserved-identifier): OpenCL's own name. */
struct _cl_command_queue; /* A cl_command_queue points to one. */

/* Makes a context on the device and in the cl_context of `queue`, which it retains as its default
 * stream. It takes that cl_context's buffers and events, and its other queues on the same device.
 * `options` may be NULL, and its `device` plays no part.
 *
 * Work starts after all that a queue already holds, even if the queue is out-of-order. On such a
 * queue, the caller's later commands must wait for samefold_run.done_event or for a barrier. */
SAMEFOLD_API samefold_status samefold_opencl_context_create(struct _cl_command_queue *queue,
                                                            const samefold_context_options *options,
                                                            samefold_context **context);

#ifdef __cplusplus
}
#endif

#endif
