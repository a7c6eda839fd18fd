/* Runs problems of any kind on the device under test, as it is or in disguise. */
#ifndef TEST_DEVICE_H
#define TEST_DEVICE_H

#include "language/setup.h"
#include "support/arrays.h"
#include "support/runner.h"

#define TEST_OPERATOR(...) SAMEFOLD_STRUCT(samefold_operator, __VA_ARGS__)

/* Applies a setup to test_context(), until the next one or the end of the test. */
#define TEST_SETUP(...) test_apply(&(test_setup){__VA_ARGS__})
void test_apply(const test_setup *setup);

/* Gives test_context() a staging limit, until the end of the test. */
void test_limit_staging(uint64_t bytes);

/* Whether groups may wait for each other on the device under test, given `waits`. */
bool test_can_wait(void);

/* A device copy of an array from support/arrays.h, junk and all, and the way back. */
samefold_array *test_upload(const samefold_array *host);
void test_download(const samefold_array *host, const samefold_array *device);

/* A copy of a problem with its host arrays uploaded. Arrays with the same `data` share a buffer. */
samefold_problem *test_upload_problem(const samefold_problem *problem);

/* A plan that lasts until the test ends. */
samefold_plan *test_plan(const samefold_problem *problem, uint32_t flags);

/* Like samefold_compute(), but through a plan on device copies of the arrays, with junk in and
 * around the scratch. Whatever the status, it fetches the outputs' whole buffers. For host
 * placement, call samefold_compute() itself. */
samefold_status test_compute(const samefold_problem *problem);

/* The planner's passes for a problem: on any device, or on the one under test as it is set up. */
const sf_recipe *test_recipe_for(const samefold_problem *problem, const sf_capabilities *device,
                                 const sf_overrides *overrides);
const sf_recipe *test_recipe(const samefold_problem *problem);

/* The same for a problem that the reader has made, which must outlast the recipe. */
const sf_recipe *test_recipe_of(const sf_problem *checked, const sf_capabilities *device,
                                const sf_overrides *overrides);

/* The text of a pass's kernel. */
const char *test_source(const sf_pass *pass);

/* Whether that text has a whole definition, such as "SF_BANDED 1". */
bool test_defines(const sf_pass *pass, const char *definition);

/* A copy of a problem that writes to copies of its outputs. */
const samefold_problem *test_copy_outputs(const samefold_problem *problem);

/* Runs a problem, and compares each result's output with the array given for it. The first does so
 * on every schedule that accepts the problem. The second costs fewer kernels: it leaves the choice
 * to the planner, once as for a GPU and once as for a CPU. Neither changes the problem's outputs.
 */
#define assert_schedules_give(problem, ...)                                                        \
    test_check_schedules(problem, (const samefold_array *const[]){__VA_ARGS__})
#define assert_styles_give(problem, ...)                                                           \
    test_check_styles(problem, (const samefold_array *const[]){__VA_ARGS__})
void test_check_schedules(const samefold_problem *problem, const samefold_array *const *expected);
void test_check_styles(const samefold_problem *problem, const samefold_array *const *expected);

#endif
