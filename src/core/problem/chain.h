/* A chain is a problem in which later results use earlier ones by name. Each result is a step, with
 * a shape and axes of its own. A stage is some steps that one sweep over a shape can compute. */
#ifndef SF_CHAIN_H
#define SF_CHAIN_H

#include "core/problem/problem.h"

typedef struct sf_stages {
    int count;
    sf_stage list[SAMEFOLD_MAX_RESULTS];
} sf_stages;

typedef enum sf_staging_rule {
    SF_STEP_BY_STEP, /* Each step is a stage. */
    SF_MERGING,      /* Neighbours that can share a sweep do. */
    /* Also, a map that has no output is worked out again in each stage that uses it, where that
     * spares storing it. */
    SF_INLINING
} sf_staging_rule;

void sf_stages_make(sf_stages *stages, const sf_problem *chain, sf_staging_rule rule);

/* Adds the results of another stage, and what they need. The shape and masks stay as they are. */
void sf_stage_add(sf_stage *stage, const sf_stage *other);

/* The one stage of a problem that is not a chain, or the outer one of its nest. */
sf_stage sf_only_stage(const sf_problem *problem);

static inline uint32_t sf_all_results(const sf_problem *problem)
{
    return (UINT32_C(1) << problem->result_count) - 1;
}

/* The operands that hold these results. */
uint64_t sf_result_arrays(const sf_problem *problem, uint32_t results);

/* The iteration shape, with extent 1 outside the axes that are `spanned`. */
void sf_spanned_shape(const sf_problem *problem, uint32_t spanned, int64_t *shape);

/* The axes whose extent is not 1. */
uint32_t sf_long_axes(const sf_problem *problem);

/* The axes along which the problem can be cut into independent parts: none of its steps folds them,
 * and every output runs along them. */
uint32_t sf_independent_axes(const sf_problem *problem);

/* Appends a list such as "peak, total, result 2", for people. */
void sf_name_results(sf_text *text, const sf_problem *chain, uint32_t results);

#endif
