/* Runs the kernel of kernels/trial/ on a device, to find what its driver gets wrong. */
#ifndef SF_TRIAL_H
#define SF_TRIAL_H

#include "core/host/task.h"
#include "core/runtime/context.h"
#include "core/runtime/devices/paper.h"

/* Appends the kernel's text for such a device. */
samefold_status sf_trial_text(const sf_capabilities *device, sf_text *text);

/* Opening a GPU takes longer than compiling the kernel, so the two overlap where the backend can.
 * If anything fails here, the trial compiles for itself. */
typedef struct sf_head_start {
    const samefold_context *context;
    sf_task task;
    bool started;
    sf_text source, binary;
} sf_head_start;

/* The context needs only its backend and its description, which must not change until the end. */
void sf_head_start_begin(sf_head_start *self, const samefold_context *context);
/* Leaves the kernel in the context's cache, if it has one by now. It accepts all zeros. */
void sf_head_start_end(sf_head_start *self);

/* The context needs only its open device and its kernel cache. The trial has a stream of its own,
 * and waits for no other. A kernel that does not compile is SAMEFOLD_ERROR_EXPRESSION. */
samefold_status sf_trial_run(const samefold_context *context, const sf_capabilities *device,
                             sf_faults *faults);

#endif
