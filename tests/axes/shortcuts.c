/* Operators' shortcuts give the bits of their formulas, on either side of each condition that
 * guards them. The host reference has no shortcuts. */
#include <math.h>

#include "reference/values.h"
#include "support/cases.h"

static const samefold_problem *on_a_gpus_schedule(const char *line)
{
    const test_case *parsed = test_parse_case(test_format("%s style=gpu", line));
    test_apply(&parsed->setup);
    return test_case_problem(parsed);
}

/* A number near 2^exponent, or once in `rarity` times either 0 or one of any smaller magnitude. */
static double draw(test_random *random, int64_t exponent, int64_t rarity, int least_exponent)
{
    if (test_one_in(random, rarity)) {
        if (test_one_in(random, 4))
            return 0;
        exponent = test_random_between(random, least_exponent, exponent);
    }
    const double sign = test_one_in(random, 2) ? -1 : 1;
    return sign * ldexp(1 + ldexp((double)test_random_bits(random), -64), (int)exponent);
}

/* Each row has a magnitude of its own, and together they have all. In every other row the second
 * run has the inverse, so that the product is in range. Some rows have holes. */
static void check_magnitudes(const char *results, int least_exponent)
{
    enum { ROWS = 6000, LENGTH = 16 };
    const samefold_problem *problem = on_a_gpus_schedule(
        test_format("%s %dx%d axes=1 mask height=8 width=1", results, ROWS, LENGTH));
    const samefold_array *x = problem->inputs[0];
    const bool is_complex = ref_kind_of(x->type) == REF_COMPLEX;
    test_random random = test_random_stream(0);
    for (int row = 0; row < ROWS; row++) {
        const int64_t own = test_random_between(&random, least_exponent, -least_exponent);
        const int64_t exponents[] = {own, row % 2 ? -own : own};
        const int64_t rarity = row % 3 ? INT32_MAX : 8;
        for (int i = 0; i < LENGTH; i++) {
            const double re = draw(&random, exponents[i / 8], rarity, least_exponent);
            const double im = draw(&random, exponents[i / 8], rarity, least_exponent);
            ref_set(x, row * LENGTH + i, ref_complex(x->type, re, is_complex ? im : 0));
            test_put(problem->mask, row * LENGTH + i, row % 5 != 0 || test_one_in(&random, 2));
        }
    }
    test_check_problem(problem);
}

static void runs_of_every_magnitude_in_f32(void **state)
{
    (void)state;
    check_magnitudes("std,norm2,prod f32", -149);
    check_magnitudes("prod c64", -149);
}

static void runs_of_every_magnitude_in_f64(void **state)
{
    (void)state;
    test_require_fp64();
    check_magnitudes("std,norm2,prod f64", -1074);
    if (test_effort() > 1)
        check_magnitudes("var,norm2,prod c128", -1074);
}

/* Rows of the lowest and highest values make the greatest sums and products. */
static void check_limits(const char *results, double lowest, double highest)
{
    enum { ROWS = 40, LENGTH = 256 };
    const samefold_problem *problem =
        on_a_gpus_schedule(test_format("%s %dx%d axes=1 height=8 width=1", results, ROWS, LENGTH));
    test_random random = test_random_stream(0);
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < LENGTH; i++)
            test_put(problem->inputs[0], row * LENGTH + i,
                     test_random_between(&random, 1, ROWS - 1) <= row ? highest : lowest);
    test_check_problem(problem);
}

static void small_integers_at_their_limits(void **state)
{
    (void)state;
    check_limits("prod,var:f32,norm1:f32,norm2:f32,norminf:f32 i8", -127, 127);
    check_limits("prod,std:f32,norm1:f32,norminf:f32 u16", 1, 65535);
}

/* Most elements are `common`, and about one for each output is anything. So each winner is some
 * one element's, and a stray byte or a wrong pad would beat it. */
static void check_winners(const char *line, double common)
{
    const samefold_problem *problem = on_a_gpus_schedule(line);
    const samefold_array *x = problem->inputs[0], *output = problem->results[0]->output;
    const int64_t count = ref_element_count(x), length = count / ref_element_count(output);
    test_random random = test_random_stream(0);
    for (int64_t flat = 0; flat < count; flat++)
        if (!test_one_in(&random, length))
            test_put(x, flat, common);
    assert_true(test_defines(test_recipe(problem)->passes, "SF_HAS_WINNERS 1"));
    test_check_problem(problem);
}

static void winners_of_narrow_integers(void **state)
{
    (void)state;
    static const struct {
        const char *fold, *data;
        double common;
    } folds[] = {
        {"max i8", "varied", INT8_MIN},   {"min u8", "varied", UINT8_MAX},
        {"min i16", "varied", INT16_MAX}, {"any i8", "ties", 0},
        {"all i16", "ties", -256},        {"max u16", "varied", 0},
        {"min i8", "varied", INT8_MAX},   {"all bool", "ties", 1},
    };
    /* Rows, rows with gaps, columns in slots of several patches, and interleaved channels. */
    static const char *const layouts[] = {
        "301x71 axes=1 offset=1",
        "101x3x37 axes=1,2 strides=250,80,-2",
        "61x203 axes=0 steps=4",
        "301x37x6 axes=1 strides=222,6,-1",
    };
    for (size_t i = 0; i < SF_LENGTH(folds); i++)
        for (size_t j = 0; j < SF_LENGTH(layouts); j++)
            if (test_effort() > 1 || j == i % SF_LENGTH(layouts))
                check_winners(
                    test_format("%s %s data=%s", folds[i].fold, layouts[j], folds[i].data),
                    folds[i].common);
    /* Where a block has one output after another, it cannot be padded, and must be whole. */
    test_check_with("SF_HAS_WINNERS 1", "max i8 11001x6 axes=1 tight style=gpu");
    test_check_with("SF_HAS_WINNERS 0", "max i8 301x6 axes=1 width=4 height=4 style=gpu");
}

/* The logsumexp of 0 and -d is nearly exp(-d), and shows that number's last bit. */
static void whole_distances(void **state)
{
    (void)state;
    test_require_fp64();
    enum { ROWS = 720 };
    const samefold_problem *problem =
        test_case_problem(test_parse_case(test_format("logsumexp i16 %dx2 axes=1", ROWS)));
    for (int d = 0; d < ROWS; d++) {
        test_put(problem->inputs[0], 2 * d + d % 2, 0);
        test_put(problem->inputs[0], 2 * d + 1 - d % 2, -d);
    }
    test_check_problem(problem);
}

/* These schedules reach the runs, or the states of small integers, by code of their own. */
static void in_segments_bins_and_scans(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "norm2,prod f32 301 segments=20 spread=skewed data=factors mask style=gpu",
        "norminf:f32 i16 3001 bins=50 data=extremes schedule=atomics",
        "logsumexp i8 3x301 axes=1 scan exclusive mask data=ties",
    };
    TEST_CHECK_CASES(cases);
}

/* A step's values are small integers, although no array holds them. The other logsumexp has no
 * output to hide the errors of the short exponential. */
static void in_a_chain(void **state)
{
    (void)state;
    enum { ROWS = 50, LENGTH = 7, ALONG = SAMEFOLD_AXIS(1) };
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(ROWS, LENGTH));
    const samefold_array *halves =
        TEST_ARRAY(.name = "h", .type = SAMEFOLD_F16, SAMEFOLD_SHAPE(ROWS, LENGTH));
    const samefold_array *inverted = test_copy(x);
    for (int flat = 0; flat < ROWS * LENGTH; flat++) {
        test_put(inverted, flat, 255 - test_get_float(x, flat));
        test_put(halves, flat, test_get_float(x, flat) / 64 - 4);
    }
    const samefold_array *variances = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ROWS, 1));
    const samefold_array *logarithms = test_copy(variances);
    const samefold_result *variance =
        SAMEFOLD_RESULT(.op = SAMEFOLD_VAR, .axes = ALONG, .value = "t", .output = variances);
    const samefold_result *in_f32 =
        SAMEFOLD_RESULT(.op = SAMEFOLD_LOGSUMEXP, .axes = ALONG, .output = logarithms);
    const samefold_problem *chain = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(x, halves),
        SAMEFOLD_RESULTS(
            SAMEFOLD_RESULT(.name = "t", .value = "255 - x", .value_type = SAMEFOLD_U8), variance,
            SAMEFOLD_RESULT(.name = "full", .op = SAMEFOLD_LOGSUMEXP, .axes = ALONG, .value = "h"),
            SAMEFOLD_RESULT(.value = "full", .output = logarithms)));
    assert_styles_give(chain, NULL, test_folded(variance, inverted, NULL), NULL,
                       test_folded(in_f32, halves, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_every_magnitude_in_f32),
        cmocka_unit_test(runs_of_every_magnitude_in_f64),
        cmocka_unit_test(small_integers_at_their_limits),
        cmocka_unit_test(winners_of_narrow_integers),
        cmocka_unit_test(whole_distances),
        cmocka_unit_test(in_segments_bins_and_scans),
        cmocka_unit_test(in_a_chain),
    };
    return TEST_ON_DEVICES(tests);
}
