/* Runs problems of any kind on the device under test, as it is or in disguise. */
#ifndef TEST_DEVICE_H
#define TEST_DEVICE_H

#include "core/planner/recipe.h"
#include "support/arrays.h"
#include "support/runner.h"

typedef enum test_style { TEST_OWN_STYLE, TEST_GPU_STYLE, TEST_CPU_STYLE } test_style;

/* What to hide from the planner or force on it. Zeros change nothing, and nothing changes a bit. */
typedef struct test_setup {
    test_style style; /* Plan as for a GPU or a CPU, whatever the device is. */
    int max_group_size;
    int compute_units;
    bool no_fp64;
    bool portable; /* No shuffles, inline PTX or waiting between groups. */
    sf_overrides overrides;
} test_setup;

/* Applies a setup to test_context(), until the next one or the end of the test. */
#define TEST_SETUP(...) test_apply(&(test_setup){__VA_ARGS__})
void test_apply(const test_setup *setup);

/* The capabilities that a setup leaves of a device's. */
sf_capabilities test_masked(const sf_capabilities *device, const test_setup *setup);

/* An H100 as the CUDA backend describes it, for planning with no device. */
extern const sf_capabilities test_h100;

/* A device copy of an array from support/arrays.h, junk and all, and the way back. */
samefold_array *test_upload(const samefold_array *host);
void test_download(const samefold_array *host, const samefold_array *device);

/* A copy of a problem with its host arrays uploaded. Arrays with the same `data` share a buffer. */
samefold_problem *test_upload_problem(const samefold_problem *problem);

/* Like samefold_compute(), but through a plan on device copies of the arrays, with junk in the
 * scratch. Whatever the status, it fetches the outputs' whole buffers. For host placement, call
 * samefold_compute() itself. */
samefold_status test_compute(const samefold_problem *problem);

/* The planner's passes for a problem: on any device, or on the one under test as it is set up. */
const sf_recipe *test_recipe_for(const samefold_problem *problem, const sf_capabilities *device,
                                 const sf_overrides *overrides);
const sf_recipe *test_recipe(const samefold_problem *problem);
bool test_uses_schedule(const sf_recipe *recipe, const char *schedule);

#endif
