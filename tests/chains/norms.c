/* The ready-made chains: close to their definitions, and the same bits however they are tiled. */
#include <math.h>

#include "reference/values.h"
#include "steps.h"

typedef enum norm { SOFTMAX, LOG_SOFTMAX, RMS_NORM, LAYER_NORM, NORM_COUNT } norm;

#define EPS 0x1p-17

static const samefold_problem *kept(const samefold_problem *problem)
{
    samefold_problem *copy = (samefold_problem *)test_copy_outputs(problem);
    copy->inputs = test_keep(problem->inputs, problem->input_count * sizeof(void *));
    copy->scalars = test_keep(problem->scalars, problem->scalar_count * sizeof(void *));
    return copy;
}

/* Along the last axis, with a weight of 2 for the two norms. */
static const samefold_problem *problem_of(norm which, const samefold_array *x, samefold_type type)
{
    const samefold_array *y = TEST_ARRAY(.type = type, .rank = 2, .shape = x->shape);
    const samefold_array *weight = named("weight", test_set_all(FLOATS(x->shape[1]), 2));
    const samefold_array *eps = test_scalar("eps", SAMEFOLD_F32, EPS);
    switch (which) {
    case SOFTMAX:
        return kept(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_SOFTMAX(ALONG, y)));
    case LOG_SOFTMAX:
        return kept(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_LOG_SOFTMAX(ALONG, y)));
    case RMS_NORM:
        return kept(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, weight), SAMEFOLD_SCALARS(eps),
                                     SAMEFOLD_RMS_NORM(ALONG, "normed * weight", y)));
    default:
        return kept(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, weight), SAMEFOLD_SCALARS(eps),
                                     SAMEFOLD_LAYER_NORM(ALONG, "normed * weight", y)));
    }
}

static const samefold_array *output_of(const samefold_problem *problem)
{
    return problem->results[problem->result_count - 1]->output;
}

static const samefold_array *computed(norm which, const samefold_array *x)
{
    const samefold_problem *problem = problem_of(which, x, SAMEFOLD_F32);
    assert_ok(test_compute(problem));
    return output_of(problem);
}

static double element(const samefold_array *array, int64_t flat)
{
    return ref_convert(ref_get(array, flat), SAMEFOLD_F64).real;
}

/* For an array of one row. */
static double definition(norm which, const samefold_array *x, int64_t position)
{
    const int64_t length = x->shape[1];
    double mean = 0, squares = 0, powers = 0;
    for (int64_t i = 0; i < length && which == LAYER_NORM; i++)
        mean += element(x, i) / (double)length;
    for (int64_t i = 0; i < length; i++) {
        squares += pow(element(x, i) - mean, 2) / (double)length;
        powers += exp(element(x, i) - element(x, position));
    }
    if (which <= LOG_SOFTMAX)
        return which == SOFTMAX ? 1 / powers : -log(powers);
    return 2 * (element(x, position) - mean) / sqrt(squares + EPS);
}

static void each_is_close_to_its_definition(void **state)
{
    (void)state;
    const samefold_array *rows[] = {
        TEST_SET(FLOATS(1, 5), 0.5, -3, 7.25, 7, 1e-3),
        TEST_SET(TEST_ARRAY(.type = SAMEFOLD_U32, SAMEFOLD_SHAPE(1, 5)), 0, 3, 9, 7, 1)};
    for (norm which = SOFTMAX; which < NORM_COUNT; which++) {
        for (size_t row = 0; row < (test_device_has(SAMEFOLD_F64) ? 2 : 1); row++) {
            const samefold_array *y = computed(which, rows[row]);
            for (int i = 0; i < 5; i++) {
                const double exact = definition(which, rows[row], i);
                test_describe("norm %d, row %zu: %g for %g", which, row, element(y, i), exact);
                assert_true(fabs(element(y, i) - exact) <= 1e-6 * fabs(exact));
            }
        }
    }
}

static void softmax_is_right_for_any_finite_row(void **state)
{
    (void)state;
    const samefold_array *x =
        TEST_SET(FLOATS(3, 4), -1e9, -1e9, -1e9, -1e9, 3e38, -3e38, 3e38, 0, 1e-40, 0, -1e-40, 0);
    assert_elements(computed(SOFTMAX, x), 0.25, 0.25, 0.25, 0.25, 0.5, 0, 0.5, 0, 0.25, 0.25, 0.25,
                    0.25);
}

static void infinities_follow_the_manuals_rule(void **state)
{
    (void)state;
    const samefold_array *x =
        TEST_SET(FLOATS(4, 2), 1, -INFINITY, -INFINITY, -INFINITY, 1, INFINITY, 1, NAN);
    assert_elements(computed(SOFTMAX, x), 1, 0, NAN, NAN, NAN, NAN, NAN, NAN);
    assert_elements(computed(LOG_SOFTMAX, x), 0, -INFINITY, NAN, NAN, NAN, NAN, NAN, NAN);
    const samefold_array *huge = TEST_SET(FLOATS(1, 2), 1e20, -1e20);
    assert_elements(computed(RMS_NORM, huge), NAN, NAN);
    assert_elements(computed(LAYER_NORM, huge), NAN, NAN);
}

static void a_mask_leaves_elements_as_they_were(void **state)
{
    (void)state;
    samefold_problem problem =
        *problem_of(SOFTMAX, TEST_SET(FLOATS(2, 3), 5, NAN, 5, 1, 2, 3), SAMEFOLD_F32);
    problem.mask =
        TEST_SET(TEST_ARRAY(.type = SAMEFOLD_BOOL, SAMEFOLD_SHAPE(2, 3)), 1, 0, 1, 0, 0, 0);
    const samefold_array *y = test_set_all((samefold_array *)output_of(&problem), 9);
    assert_styles_give(&problem, NULL, NULL, NULL, TEST_SET(test_copy(y), 0.5, 9, 0.5, 9, 9, 9));
}

static void check_tiling(norm which, samefold_type type, int64_t rows, int64_t length,
                         test_setup setup)
{
    const size_t mark = test_mark();
    test_describe("norm %d of %s %dx%d", which, samefold_type_name(type), (int)rows, (int)length);
    const samefold_problem *problem =
        problem_of(which, TEST_RANDOM(.type = type, SAMEFOLD_SHAPE(rows, length)), type);
    samefold_problem plain = *test_copy_outputs(problem);
    plain.flags = SAMEFOLD_GENERAL_SCHEDULE;
    assert_ok(test_compute(&plain));
    setup.overrides.schedule = setup.style == TEST_CPU_STYLE ? "cpu_sweeps" : "crews";
    test_apply(&setup);
    assert_string_equal(test_recipe(problem)->schedule, setup.overrides.schedule);
    assert_ok(test_compute(problem));
    test_check_outputs(problem, &plain);
    test_release_to(mark);
}

static void crews_of_every_size_give_the_plain_bits(void **state)
{
    (void)state;
    check_tiling(SOFTMAX, SAMEFOLD_F32, 301, 10,
                 (test_setup){.compute_units = 1, .overrides.height = 4});
    check_tiling(SOFTMAX, SAMEFOLD_F32, 67, 64,
                 (test_setup){.subgroup_size = 32, .overrides = {.height = 4, .rounds = 2}});
    check_tiling(SOFTMAX, SAMEFOLD_F32, 3, 2571,
                 (test_setup){.subgroup_size = 32, .overrides = {.height = 2, .rounds = 4}});
    check_tiling(LAYER_NORM, SAMEFOLD_BF16, 5, 1400,
                 (test_setup){.portable = true, .overrides = {.height = 8, .rounds = 1}});
    check_tiling(LAYER_NORM, SAMEFOLD_BF16, 5, 9001,
                 (test_setup){.subgroup_size = 32,
                              .overrides = {.height = 2, .rounds = 2, .group_size = 128}});
    if (!(test_device()->flags & SAMEFOLD_DEVICE_GPU))
        return;
    /* A GPU's own tilings take minutes to compile for a CPU. */
    static const int64_t lengths[] = {128, 1001, 4096, 20000, 32768, 50257, 262144, 300000};
    for (size_t i = 0; i < SF_LENGTH(lengths); i++)
        check_tiling((norm)(i % NORM_COUNT), i % 2 ? SAMEFOLD_F32 : SAMEFOLD_BF16,
                     (1 << 22) / lengths[i], lengths[i], (test_setup){0});
}

static void a_cpus_sweeps_give_the_plain_bits(void **state)
{
    (void)state;
    /* The last row is too long for its exponentials to be kept. */
    static const int64_t lengths[] = {77, 2049, 200003};
    for (size_t i = 0; i < SF_LENGTH(lengths); i++)
        check_tiling(SOFTMAX, SAMEFOLD_F32, 3 + 300000 / lengths[i], lengths[i],
                     (test_setup){.style = TEST_CPU_STYLE});
    check_tiling(LAYER_NORM, SAMEFOLD_BF16, 5, 9001, (test_setup){.style = TEST_CPU_STYLE});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_close_to_its_definition),
        cmocka_unit_test(softmax_is_right_for_any_finite_row),
        cmocka_unit_test(infinities_follow_the_manuals_rule),
        cmocka_unit_test(a_mask_leaves_elements_as_they_were),
        cmocka_unit_test(crews_of_every_size_give_the_plain_bits),
        cmocka_unit_test(a_cpus_sweeps_give_the_plain_bits),
    };
    return TEST_ON_DEVICES(tests);
}
