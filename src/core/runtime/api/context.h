/* Ways to open and adjust a context that the public header does not have. */
#ifndef SF_API_CONTEXT_H
#define SF_API_CONTEXT_H

#include "core/runtime/context.h"

/* Opens device `number` of any backend table, such as a test's wrapper around a real one. The
 * table must outlive the context. `options` may be NULL; its `device` plays no part. */
samefold_status sf_context_open(const sf_backend *backend, int number,
                                const samefold_context_options *options,
                                samefold_context **context);

/* Likewise, on the device of a caller's own handle: see sf_backend.adopt. */
samefold_status sf_context_adopt(const sf_backend *backend, void *native,
                                 const samefold_context_options *options,
                                 samefold_context **context);

/* Test hooks, for a context that no other thread is using. Both forget the cached plans and keep
 * the kernels. NULL restores the real capabilities, or the planner's own choices. */
void sf_context_set_capabilities(samefold_context *context, const sf_capabilities *capabilities);
void sf_context_set_overrides(samefold_context *context, const sf_overrides *overrides);

#endif
