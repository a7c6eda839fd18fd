/* One problem with all that a cut could disturb: sum, var, argmin, logsumexp and an operator that
 * does not commute, under a mask, with expressions that use the indices. It needs no fp64. */
#ifndef TEST_DISTRIBUTED_SAMPLE_H
#define TEST_DISTRIBUTED_SAMPLE_H

#include "samefold_partial.h"
#include "support/cases.h"

/* Reduces axis 0 of a seeded f32 array of this shape, on the host. */
const samefold_problem *sample_problem(int64_t rows, int64_t columns);

/* A copy of a problem whose outputs are copies that hold the results of one call. */
const samefold_problem *sample_expected(const samefold_problem *problem);

/* The problem with its one input narrowed to indices [first, end) of `axis`. */
const samefold_problem *sample_block(const samefold_problem *problem, int axis, int64_t first,
                                     int64_t end);

/* `count` + 1 rising bounds from 0 to `extent`. Some neighbours are equal. */
const int64_t *sample_bounds(test_random *random, int count, int64_t extent);

/* An empty partial, which is freed when the test ends. */
samefold_partial *sample_partial(void);

#endif
