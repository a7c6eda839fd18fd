/* Scans whose right results are known without the reference. */
#include "support/cases.h"

static samefold_status scan(samefold_op op, uint32_t flags, const samefold_array *input,
                            uint32_t axes, const samefold_array *output)
{
    const samefold_result *result =
        SAMEFOLD_RESULT(.op = op, .flags = flags, .axes = axes, .output = output);
    return test_compute(
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SCAN, SAMEFOLD_INPUTS(input), SAMEFOLD_RESULTS(result)));
}

/* Floats are 2 apart from 2^24 on, so each bracketing of these gives its own sums. */
static void a_prefix_folds_its_subtrees_from_the_left(void **state)
{
    (void)state;
    const double big = 1 << 24;
    samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(8));
    assert_ok(scan(SAMEFOLD_SUM, 0, TEST_SET(x, big, 0, 1, 1, 1, 0, 1, 4), SAMEFOLD_ALL_AXES, x));
    assert_elements(x, big, big, big, big + 2, big + 4, big + 4, big + 4, big + 8);
}

static void a_narrow_type_accumulates_in_f32(void **state)
{
    (void)state;
    samefold_array *ones = TEST_ARRAY(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(4096, 2));
    const samefold_array *sums = test_copy(ones), *expected = test_copy(ones);
    for (int64_t row = 0; row < 4096; row++) {
        test_put(expected, 2 * row, (double)row + 1);
        test_put(expected, 2 * row + 1, (double)row + 1);
    }
    assert_ok(scan(SAMEFOLD_SUM, 0, test_set_all(ones, 1), SAMEFOLD_AXIS(0), sums));
    assert_same_bits(sums, expected);
    assert_true(test_get_float(sums, 2 * 4096 - 1) == 4096);
}

static void integers_are_promoted_before_they_are_added(void **state)
{
    (void)state;
    samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_I8, SAMEFOLD_SHAPE(3));
    const samefold_array *sums = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(3));
    assert_ok(
        scan(SAMEFOLD_SUM, SAMEFOLD_EXCLUSIVE, TEST_SET(x, 100, 28, 1), SAMEFOLD_ALL_AXES, sums));
    assert_elements(sums, 0, 100, 128);
}

static void an_empty_axis_is_no_error(void **state)
{
    (void)state;
    const samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(3, 0));
    const samefold_array *output = test_copy(x);
    assert_ok(scan(SAMEFOLD_MAX, 0, x, SAMEFOLD_AXIS(1), output));
    assert_same_bits(output, x);
}

/* Each run after the first finds the last one's leavings in the scratch. */
static void every_run_gives_the_same_bits(void **state)
{
    (void)state;
    if (!test_device_has(SAMEFOLD_F64))
        test_skip("the device has no fp64");
    const samefold_problem *problem = test_case_problem(test_parse_case("sum f64 250000 scan"));
    test_set_all((samefold_array *)problem->inputs[0], 0.1);
    const samefold_problem *expected = test_expected(problem);
    TEST_SETUP(.style = TEST_GPU_STYLE, .waits = true);
    const samefold_problem *uploaded = test_upload_problem(problem);
    const samefold_array *device = uploaded->results[0]->output;
    const samefold_array *junk = test_copy(problem->results[0]->output);
    samefold_plan *plan = test_plan(uploaded, 0);
    for (int run = 0; run < 100; run++) {
        assert_ok(samefold_upload(test_context(), device->data, 0, junk->data, junk->buffer_size));
        assert_ok(samefold_plan_run(plan, NULL));
        test_download(problem->results[0]->output, device);
        test_check_outputs(problem, expected);
    }
}

static void bad_scans_are_refused(void **state)
{
    (void)state;
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(4, 5));
    const samefold_array *output = test_copy(x);
    assert_refused(scan(SAMEFOLD_MEAN, 0, x, SAMEFOLD_AXIS(0), output), SAMEFOLD_ERROR_UNSUPPORTED,
                   "no scan of mean");
    assert_refused(scan(SAMEFOLD_SUM, SAMEFOLD_ACCUMULATE, x, SAMEFOLD_AXIS(0), output),
                   SAMEFOLD_ERROR_ARGUMENT, "flags");
    assert_same_bits(output, x);
    assert_refused(scan(SAMEFOLD_SUM, 0, x, SAMEFOLD_AXIS(0),
                        TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(5))),
                   SAMEFOLD_ERROR_ARGUMENT, "should be (4, 5)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prefix_folds_its_subtrees_from_the_left),
        cmocka_unit_test(a_narrow_type_accumulates_in_f32),
        cmocka_unit_test(integers_are_promoted_before_they_are_added),
        cmocka_unit_test(an_empty_axis_is_no_error),
        cmocka_unit_test(every_run_gives_the_same_bits),
        cmocka_unit_test(bad_scans_are_refused),
    };
    return TEST_ON_DEVICES(tests);
}
