/* A recipe whose kernels are built. */
#ifndef SF_ROUTINE_H
#define SF_ROUTINE_H

#include "core/runtime/context.h"

/* All zeros is a routine with no passes. */
typedef struct sf_routine {
    sf_recipe recipe;
    const sf_program **kernels; /* One for each pass. */
} sf_routine;

/* The device memory that a routine works in. Either buffer is NULL if the recipe has no use for it.
 */
typedef struct sf_workspace {
    void *scratch;
    uint64_t scratch_offset;
    void *errors;
} sf_workspace;

/* `routine` must be all zeros. Release it even if this fails, which makes it all zeros again. */
samefold_status sf_routine_build(sf_routine *routine, const samefold_context *context,
                                 const sf_problem *problem);
void sf_routine_release(sf_routine *routine, const samefold_context *context);

/* Copies out the operands' places, for a run to start from. */
void sf_problem_places(const sf_problem *problem, sf_place *places);

/* Launches the passes. `places` must have every array that holds an element on the device. */
samefold_status sf_routine_enqueue(const sf_routine *routine, const samefold_context *context,
                                   const sf_problem *problem, const sf_place *places,
                                   const sf_workspace *workspace, void *stream);

#endif
