/* Several results from one read, and what happens to a result once it is finished. */
#include <math.h>

#include "reference/values.h"
#include "support/cases.h"

enum { ROWS = 23, COLUMNS = 517, COUNT = ROWS * COLUMNS };
#define MATRIX(element_type) .type = (element_type), SAMEFOLD_SHAPE(ROWS, COLUMNS)

/* Long enough to need a second pass on any device. */
enum { LONG_LENGTH = 1 << 21 };

static samefold_result *of_rows(samefold_op op, samefold_type type, const char *value)
{
    return TEST_KEEP(SAMEFOLD_RESULT(.op = op, .axes = SAMEFOLD_AXIS(1), .value = value,
                                     .output = TEST_ARRAY(.type = type, SAMEFOLD_SHAPE(ROWS))));
}

static void statistics_share_one_read(void **state)
{
    (void)state;
    const samefold_problem *problem =
        test_case_problem(test_parse_case("min,argmin,max,mean,var f32 23x517 axes=1"));
    test_check_problem(problem);
    samefold_plan_info info = {.struct_size = sizeof info};
    assert_ok(samefold_plan_describe(test_plan(problem, 0), &info));
    assert_int_equal(info.launch_count, 1);
    assert_in_range(info.bytes_read, COUNT * sizeof(float), COUNT * sizeof(float) + 64);
}

static void each_result_has_its_own_value_and_flags(void **state)
{
    (void)state;
    const samefold_array *dx = TEST_RANDOM(MATRIX(SAMEFOLD_F32), .name = "dx");
    const samefold_array *dy =
        test_fill(TEST_ARRAY(MATRIX(SAMEFOLD_F32), .name = "dy"), TEST_NANS, 0);
    const samefold_result *x_force = of_rows(SAMEFOLD_SUM, SAMEFOLD_F32, "pull * dx");
    samefold_result *y_force = of_rows(SAMEFOLD_SUM, SAMEFOLD_F32, "pull * dy");
    const samefold_result *first_nan = of_rows(SAMEFOLD_ARGMAX, SAMEFOLD_I32, "dy");
    y_force->flags = SAMEFOLD_SKIP_NAN;

    const samefold_array *x_values = test_copy(dx);
    const samefold_array *y_values = test_copy(dy);
    for (int64_t flat = 0; flat < COUNT; flat++) {
        const float pull = 1 + test_get_float(dx, flat) * test_get_float(dx, flat);
        test_put(x_values, flat, pull * test_get_float(dx, flat));
        test_put(y_values, flat, pull * test_get_float(dy, flat));
    }
    assert_styles_give(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(dx, dy),
                                        .body = "const f32 pull = 1 + dx * dx;",
                                        SAMEFOLD_RESULTS(x_force, y_force, first_nan)),
                       test_folded(x_force, x_values, NULL), test_folded(y_force, y_values, NULL),
                       test_folded(first_nan, dy, NULL));
}

static void finish_sees_the_result_and_the_scalars(void **state)
{
    (void)state;
    const samefold_array *x = TEST_RANDOM(MATRIX(SAMEFOLD_F32));
    samefold_result *scaled = of_rows(SAMEFOLD_SUM, SAMEFOLD_F32, NULL);
    samefold_result *exceeds = of_rows(SAMEFOLD_MAX, SAMEFOLD_BOOL, NULL);
    scaled->finish = "result * limit + 1";
    exceeds->finish = "result > limit";

    const samefold_array *sums = test_folded(scaled, x, NULL);
    const samefold_array *maxima = test_folded(of_rows(SAMEFOLD_MAX, SAMEFOLD_F32, NULL), x, NULL);
    const samefold_array *flags = test_copy(exceeds->output);
    for (int row = 0; row < ROWS; row++) {
        test_put(sums, row, test_get_float(sums, row) * 15.75f + 1);
        test_put(flags, row, test_get_float(maxima, row) > 15.75f);
    }
    assert_styles_give(
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(scaled, exceeds),
                         SAMEFOLD_SCALARS(test_scalar("limit", SAMEFOLD_F32, 15.75))),
        sums, flags);
}

/* In f16 the sum itself would be infinite. Applied to partial sums too, the value or the finish
 * would give something else. */
static void value_finish_and_accumulation_each_apply_once(void **state)
{
    (void)state;
    const samefold_array *ones =
        test_set_all(TEST_ARRAY(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(LONG_LENGTH + 1)), 1);
    const samefold_array *total = test_set_all(TEST_ARRAY(.type = SAMEFOLD_F16), 100);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(ones),
        SAMEFOLD_SCALARS(test_scalar("most", SAMEFOLD_F32, 3.0 * LONG_LENGTH)),
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_ALL_AXES,
                                         .value = "x + 2", .finish = "result - most",
                                         .flags = SAMEFOLD_ACCUMULATE, .output = total)));
    assert_true(test_recipe(problem)->pass_count > 1);
    assert_styles_give(problem, TEST_SET(test_copy(total), 103));
}

static void results_accumulate_into_their_outputs(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum,prod,min,max,any,all,count f32 23x5 axes=1 accumulate scatter",
        "sum,prod,min,max,any,all,count f32 23x5 axes=1 accumulate scatter host",
        "sum,sum:i8,prod,max i8 5x23 axes=0 accumulate",
        "sum,norm1,norm2,norminf,logsumexp f16 23x5 axes=1 accumulate",
        "sum,prod f32 23x0 axes=1 accumulate",
        "sum,min f32 200x2 axes=1 accumulate skip-nan data=nans",
    };
    TEST_CHECK_CASES(cases);
}

static void an_accumulated_product_keeps_its_range(void **state)
{
    (void)state;
    const samefold_array *x = TEST_SET(TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(2, 2)),
                                       0x1p100, 0x3p100, 0x1p-100, 0x3p-100);
    const samefold_array *product =
        TEST_SET(TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(2)), 0x1p-120, 0x1p120);
    assert_styles_give(
        SAMEFOLD_PROBLEM(
            SAMEFOLD_INPUTS(x),
            SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.op = SAMEFOLD_PROD, .axes = SAMEFOLD_AXIS(1),
                                             .flags = SAMEFOLD_ACCUMULATE, .output = product))),
        TEST_SET(test_copy(product), 0x3p80, 0x3p-80));
}

static void any_nonzero_integer_accumulates_as_true(void **state)
{
    (void)state;
    const samefold_array *zeros =
        test_set_all(TEST_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(3, 5)), 0);
    const samefold_array *found =
        TEST_SET(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(3)), 0, 1, 256);
    assert_ok(test_compute(SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(zeros),
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.op = SAMEFOLD_ANY, .axes = SAMEFOLD_AXIS(1),
                                         .flags = SAMEFOLD_ACCUMULATE, .output = found)))));
    assert_elements(found, 0, 1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_share_one_read),
        cmocka_unit_test(each_result_has_its_own_value_and_flags),
        cmocka_unit_test(finish_sees_the_result_and_the_scalars),
        cmocka_unit_test(value_finish_and_accumulation_each_apply_once),
        cmocka_unit_test(results_accumulate_into_their_outputs),
        cmocka_unit_test(an_accumulated_product_keeps_its_range),
        cmocka_unit_test(any_nonzero_integer_accumulates_as_true),
    };
    return TEST_ON_DEVICES(tests);
}
