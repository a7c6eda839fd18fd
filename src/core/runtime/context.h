/* An open device, with its caches. */
#ifndef SF_CONTEXT_H
#define SF_CONTEXT_H

#include "core/backend.h"
#include "core/host/fork.h"
#include "core/planner/recipe.h"

/* No field changes while the context is in use, so any thread may read them. */
struct samefold_context {
    const sf_backend *backend;
    void *device; /* The first argument of the backend's calls. */
    int device_number;
    sf_process process;           /* In any other, calls fail and destroying touches nothing. */
    sf_description description;   /* The device as it is. */
    sf_capabilities capabilities; /* The device as plans see it; the same, except in tests. */
    sf_overrides overrides;       /* Zeros, except in tests. */
    uint64_t staging_limit;       /* In bytes; 0 if the caller left the choice to the library. */
    int (*interrupted)(void);     /* The option of that name. */
    struct sf_kernel_cache *kernels;
    struct sf_plan_cache *plans;
    struct sf_backlogs *backlogs;
};

/* Refuses NULL, and a context that was inherited through a fork. It must come before any lock. */
static inline samefold_status sf_context_check(const samefold_context *context)
{
    return context ? sf_check_process(context->process) : SF_REFUSE("context is NULL");
}

#endif
