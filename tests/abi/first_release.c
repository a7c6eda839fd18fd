/* Calls the library as a program built against its first release does: with structs of that
 * release's sizes, followed in memory by bytes that are not the library's to read or write. */
#include <string.h>

#include "samefold_measure.h"
#include "samefold_partial.h"
#include "support/device.h"

/* These never change. */
enum {
    DEVICE_INFO_SIZE = 584,
    CONTEXT_OPTIONS_SIZE = 32,
    ARRAY_SIZE = 64,
    OPERATOR_SIZE = 16,
    RESULT_SIZE = 56,
    PROBLEM_SIZE = 144,
    RUN_SIZE = 136,
    PLAN_INFO_SIZE = 48,
    BLOCK_SIZE = 32,
    WORKLOAD_SIZE = 88,
    MEASUREMENT_SIZE = 72
};

enum { JUNK = 0xa5, JUNK_SIZE = 256 };

/* The first `size` bytes of a struct, or zeros if it is NULL, and then junk. */
static void *cut(uint32_t size, const void *whole)
{
    unsigned char *bytes = test_allocate(size + JUNK_SIZE);
    if (whole)
        memcpy(bytes, whole, size);
    memcpy(bytes, &size, sizeof size);
    memset(bytes + size, JUNK, JUNK_SIZE);
    return bytes;
}

static void assert_still_cut(uint32_t size, const void *filled)
{
    assert_memory_equal(filled, &size, sizeof size);
    for (size_t i = 0; i < JUNK_SIZE; i++)
        assert_int_equal(((const unsigned char *)filled)[size + i], JUNK);
}

#define OLD_ARRAY(...) cut(ARRAY_SIZE, SAMEFOLD_ARRAY(.type = SAMEFOLD_I32, __VA_ARGS__))
#define OLD_DEVICE_ARRAY(...)                                                                      \
    cut(ARRAY_SIZE, test_upload(TEST_ARRAY(.type = SAMEFOLD_I32, __VA_ARGS__)))

static void devices_and_contexts(void **state)
{
    (void)state;
    samefold_device_info *info = cut(DEVICE_INFO_SIZE, NULL);
    assert_ok(samefold_device_describe(0, info));
    assert_still_cut(DEVICE_INFO_SIZE, info);

    const samefold_context_options options = {.device = test_device()->id};
    samefold_context *context;
    assert_ok(samefold_context_create(cut(CONTEXT_OPTIONS_SIZE, &options), &context));
    assert_ok(samefold_context_describe(context, info));
    samefold_context_destroy(context);
    assert_still_cut(DEVICE_INFO_SIZE, info);
    assert_string_equal(info->id, test_device()->id);
}

/* The last element of `*input`, by an operator of our own. */
static const samefold_problem *last_of(const samefold_array **input, const samefold_array *output)
{
    const samefold_operator last = {
        .state_size = sizeof(int32_t),
        .source = "typedef i32 state; typedef i32 result;"
                  "FUNCTION state identity(void) { return 0; }"
                  "FUNCTION state lift(value x, ordinal position) { return x; }"
                  "FUNCTION state combine(state left, state right) { return right; }"
                  "FUNCTION result finish(state total, ordinal count) { return total; }"};
    const samefold_result **result = test_allocate(sizeof *result);
    *result = cut(RESULT_SIZE, SAMEFOLD_RESULT(.custom = cut(OPERATOR_SIZE, &last),
                                               .axes = SAMEFOLD_ALL_AXES, .output = output));
    return cut(PROBLEM_SIZE, SAMEFOLD_PROBLEM(.input_count = 1, .inputs = input, .result_count = 1,
                                              .results = result));
}

static void plans_and_runs(void **state)
{
    (void)state;
    int32_t planned[] = {1, 2, 3}, replacement[] = {4, 5, 6}, last = 0;
    const samefold_array *input = OLD_ARRAY(SAMEFOLD_SHAPE(3), .data = planned);
    samefold_plan *plan;
    assert_ok(
        samefold_plan_create(test_context(), last_of(&input, OLD_ARRAY(.data = &last)), 0, &plan));

    input = OLD_ARRAY(SAMEFOLD_SHAPE(3), .data = replacement);
    assert_ok(samefold_plan_run(plan, cut(RUN_SIZE, SAMEFOLD_RUN(.inputs = &input))));
    assert_int_equal(last, 6);

    samefold_plan_info *info = cut(PLAN_INFO_SIZE, NULL);
    assert_ok(samefold_plan_describe(plan, info));
    assert_still_cut(PLAN_INFO_SIZE, info);
    assert_non_null(strstr(info->source, "return right;"));
    samefold_plan_destroy(plan);
}

static void partial_results(void **state)
{
    (void)state;
    int32_t values[] = {1, 2, 3}, last = 0;
    const samefold_array *input = OLD_ARRAY(SAMEFOLD_SHAPE(3), .data = values);
    const samefold_problem *problem = last_of(&input, OLD_ARRAY(.data = &last));
    const samefold_block *block = cut(BLOCK_SIZE, SAMEFOLD_BLOCK(.extent = 3));

    samefold_partial partial;
    assert_ok(samefold_partial_compute(test_context(), problem, block, NULL, &partial));
    assert_ok(samefold_partial_finish(test_context(), problem, &partial, 1, NULL));
    samefold_partial_free(&partial);
    assert_int_equal(last, 3);
}

static void measurements(void **state)
{
    (void)state;
    const samefold_array *input = OLD_DEVICE_ARRAY(SAMEFOLD_SHAPE(3));
    samefold_plan *plan;
    assert_ok(samefold_plan_create(test_context(), last_of(&input, OLD_DEVICE_ARRAY(.rank = 0)), 0,
                                   &plan));

    samefold_meter *meter;
    assert_ok(samefold_meter_create(test_context(), &meter));
    const samefold_workload *workload =
        cut(WORKLOAD_SIZE,
            SAMEFOLD_WORKLOAD(.plan = plan, .flags = SAMEFOLD_WARM_CACHE, .max_runs = 5));
    samefold_measurement *measurement = cut(MEASUREMENT_SIZE, NULL);
    assert_ok(samefold_measure(meter, workload, measurement));
    samefold_meter_destroy(meter);
    samefold_plan_destroy(plan);
    assert_still_cut(MEASUREMENT_SIZE, measurement);
    assert_in_range(measurement->run_count, 1, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_and_contexts),
        cmocka_unit_test(plans_and_runs),
        cmocka_unit_test(partial_results),
        cmocka_unit_test(measurements),
    };
    return TEST_ON_DEVICES(tests);
}
