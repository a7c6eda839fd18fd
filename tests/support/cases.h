/* Makes problems of the cases of language/case.h, and checks them against the host reference. */
#ifndef TEST_CASES_H
#define TEST_CASES_H

#include "support/groups.h"

/* Fails the test if the line is refused. Also makes the line the test's description. */
const test_case *test_parse_case(const char *line);

/* The case's problem: with filled host arrays, or with no data, which is enough to plan it. */
const samefold_problem *test_case_problem(const test_case *parsed);
const samefold_problem *test_case_outline(const test_case *parsed);

/* False if the case needs fp64 and the device has none. */
bool test_device_can_run(const test_case *parsed);

/* Checks a case, unless it needs fp64 and the device has none, which it reports. */
void test_check_case(const char *format, ...) SF_PRINTF(1);

/* The same, and returns the case's recipe, so that a test can see that it took the way meant. */
const sf_recipe *test_check_planned(const char *line);

/* The same, for a case whose first kernel must have a definition such as "SF_BANDED 1". */
void test_check_with(const char *definition, const char *line);

#define TEST_CHECK_CASES(lines) test_check_cases(lines, SF_LENGTH(lines))
void test_check_cases(const char *const *lines, size_t count);

/* Runs a problem that the reference can compute, on device memory, and compares the outputs. */
void test_check_problem(const samefold_problem *problem);

/* A copy of a problem whose outputs are copies that hold the reference's results. */
const samefold_problem *test_expected(const samefold_problem *problem);
void test_check_outputs(const samefold_problem *actual, const samefold_problem *expected);

/* What a result's output should become, in row-major order, given its expression's `values` as
 * worked out on the host. `mask` may be NULL. */
const samefold_array *test_folded(const samefold_result *result, const samefold_array *values,
                                  const samefold_array *mask);

/* As many operators as a test puts in one problem. More would not compile any faster. */
enum { TEST_OPERATORS_AT_ONCE = 8 };

/* Exact sums have schedules of their own, which tests/exact/ crosses with types and layouts. */
bool test_is_exact_sum(samefold_op op);

/* The operators before the order statistics, which have no tree, and which tests/order/ covers. */
bool test_is_fold(samefold_op op);

/* Those other folds of the `count` operators from `first` on that a type has, as in "min,max". */
const char *test_operators_of(samefold_type type, samefold_op first, int count);

/* A shape, with words for its axes, strides and offset. */
const char *test_random_layout(test_random *random, int64_t most_elements);

/* Such as "3x4" or "0,2". */
const char *test_join(const int64_t *numbers, int count, const char *separator);

#endif
