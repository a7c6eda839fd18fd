/* The ready-made chains: close to their definitions, and the same bits however they are tiled. */
#include <math.h>
#include <string.h>

#include "core/runtime/api/context.h"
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

/* Along the last axis. The output is laid out as x is. */
static const samefold_problem *weighted_problem(norm which, const samefold_array *x,
                                                samefold_type type, const samefold_array *weight)
{
    const samefold_array *y =
        TEST_ARRAY(.type = type, .rank = 2, .shape = x->shape, .strides = x->strides);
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

/* With a weight of 2 for the two norms. */
static const samefold_problem *problem_of(norm which, const samefold_array *x, samefold_type type)
{
    return weighted_problem(which, x, type, named("weight", test_set_all(FLOATS(x->shape[1]), 2)));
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
    const samefold_array *huge = TEST_SET(FLOATS(3, 2), 1e20, -1e20, 1.5e19, -1.5e19, 3e38, 3e38);
    assert_elements(computed(RMS_NORM, huge), NAN, NAN, NAN, NAN, NAN, NAN);
    assert_elements(computed(LAYER_NORM, huge), NAN, NAN, NAN, NAN, NAN, NAN);
}

static void decay_is_exp_in_the_normal_range(void **state)
{
    (void)state;
    const samefold_array *x = TEST_SET(FLOATS(7), 0, 0.3, -5, 87, 200, -INFINITY, NAN);
    const samefold_array *decay = FLOATS(7), *power = FLOATS(7);
    assert_ok(test_compute(SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(MAP(NULL, "sf_decay(x)", .output = decay),
                                             MAP(NULL, "f32_exp(-fabs(x))", .output = power)))));
    assert_same_bits(decay, power);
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

/* `summary` is part of what the plan must say of its one pass. */
static void check_array(norm which, const samefold_array *x, test_setup setup, const char *summary)
{
    test_describe("norm %d of %s %dx%d", which, samefold_type_name(x->type), (int)x->shape[0],
                  (int)x->shape[1]);
    const samefold_problem *problem = weighted_problem(
        which, x, x->type,
        TEST_RANDOM(.name = "weight", .type = x->type, SAMEFOLD_SHAPE(x->shape[1])));
    const samefold_problem *plain = computed_plainly(problem);
    setup.overrides.schedule = setup.style == TEST_CPU_STYLE ? "cpu_sweeps" : "crews";
    test_apply(&setup);
    assert_string_equal(test_recipe(problem)->schedule, setup.overrides.schedule);
    assert_non_null(strstr(test_recipe(problem)->passes[0].summary.data, summary));
    const samefold_problem *copy = test_copy_outputs(problem);
    assert_ok(test_compute(copy));
    test_check_outputs(copy, plain);
    if (x->shape[0] >= 16)
        check_streams(problem, plain);
}

static void check_rows(norm which, samefold_type type, int64_t rows, int64_t length,
                       test_setup setup, const char *summary)
{
    const size_t mark = test_mark();
    check_array(which, TEST_RANDOM(.type = type, SAMEFOLD_SHAPE(rows, length)), setup, summary);
    test_release_to(mark);
}

static void check_tiling(norm which, samefold_type type, int64_t rows, int64_t length,
                         test_setup setup)
{
    check_rows(which, type, rows, length, setup, "fuses");
}

static void check_columns(norm which, samefold_type type, int64_t columns, int64_t length,
                          test_setup setup)
{
    const size_t mark = test_mark();
    /* docs/chains.md promises longer columns only to a device with clusters. */
    const bool fit = length <= 4096 || test_context()->description.capabilities.cluster_size > 0;
    check_array(which,
                TEST_RANDOM(.type = type, SAMEFOLD_SHAPE(columns, length),
                            .strides = (int64_t[]){1, columns}),
                setup, fit ? "abreast" : "fuses");
    test_release_to(mark);
}

/* Only a GPU runs the loops below: its own tilings take minutes to compile for a CPU. */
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
    static const int64_t lengths[] = {128,   1000,   4096,   20000, 32768,
                                      50256, 262144, 300000, 1025,  2047};
    for (size_t i = 0; i < SF_LENGTH(lengths) && is_gpu(); i++)
        check_tiling((norm)(i % NORM_COUNT), i % 2 ? SAMEFOLD_F32 : SAMEFOLD_BF16,
                     (1 << 22) / lengths[i], lengths[i], (test_setup){0});
}

static void misaligned_rows_are_relayed(void **state)
{
    (void)state;
    check_rows(SOFTMAX, SAMEFOLD_F32, 5, 301,
               (test_setup){.subgroup_size = 32, .overrides = {.height = 4, .rounds = 2}},
               "relayed");
    check_rows(
        RMS_NORM, SAMEFOLD_BF16, 19, 101,
        (test_setup){.subgroup_size = 32, .overrides = {.width = 1, .height = 8, .rounds = 1}},
        "relayed");
    static const int64_t lengths[] = {67, 129, 1001, 4099, 8191, 50257, 262143, 300001};
    for (size_t i = 0; i < SF_LENGTH(lengths) && is_gpu(); i++)
        check_rows((norm)(i % NORM_COUNT), i % 3 ? SAMEFOLD_BF16 : SAMEFOLD_F32,
                   (1 << 22) / lengths[i], lengths[i], (test_setup){.overrides.width = 1},
                   "relayed");
}

static void misaligned_rows_share_trays(void **state)
{
    (void)state;
    check_rows(
        SOFTMAX, SAMEFOLD_F32, 21, 37,
        (test_setup){.subgroup_size = 32, .overrides = {.width = 8, .height = 4, .rounds = 2}},
        "trayed");
    check_rows(LAYER_NORM, SAMEFOLD_BF16, 67, 45,
               (test_setup){.overrides = {.width = 4, .height = 8, .rounds = 1}}, "trayed");
    static const int64_t lengths[] = {3, 10, 49, 129, 197, 333, 777, 1001, 1023};
    for (size_t i = 0; i < SF_LENGTH(lengths) && is_gpu(); i++)
        check_rows((norm)(i % NORM_COUNT), i % 3 ? SAMEFOLD_BF16 : SAMEFOLD_F32,
                   (1 << 22) / lengths[i], lengths[i], (test_setup){0}, "trayed");
    if (is_gpu())
        check_rows(SOFTMAX, SAMEFOLD_BF16, 3001, 1301, (test_setup){0}, "4 rows abreast");
}

static void short_narrow_rows_have_small_teams(void **state)
{
    (void)state;
    const test_setup setup = {.subgroup_size = 32, .compute_units = 1};
    check_rows(LAYER_NORM, SAMEFOLD_BF16, 67, 520, setup, "4 rows abreast");
    check_rows(SOFTMAX, SAMEFOLD_BF16, 67, 264, setup, "8 rows abreast");
}

#define ROWS_AT(offset_, name_, type_)                                                             \
    TEST_RANDOM(.name = (name_), .type = SAMEFOLD_##type_, SAMEFOLD_SHAPE(21, 23),                 \
                .offset = (offset_))

/* Later stages refill the trays, and one output is an input. */
static void misaligned_arrays_of_every_size_have_trays(void **state)
{
    (void)state;
    const samefold_array *a = ROWS_AT(5, "a", U8);
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(a, ROWS_AT(8, "b", I64), ROWS_AT(6, "c", I16)),
                         SAMEFOLD_RESULTS(MAP("mixed", "a ^ b", .output = ROWS_AT(0, NULL, I64)),
                                          FOLD("top", MAX, ALONG, "mixed"),
                                          MAP(NULL, "top > c", .output = ROWS_AT(14, NULL, I16)),
                                          MAP(NULL, "(u8)(top ^ c)", .output = a)));
    const samefold_problem *plain = computed_plainly(problem);
    TEST_SETUP(.overrides = {
                   .schedule = "crews", .width = 8, .height = 8, .rounds = 1, .group_size = 32});
    assert_non_null(strstr(test_recipe(problem)->passes[0].summary.data, "trayed"));
    assert_ok(test_compute(problem));
    test_check_outputs(problem, plain);
}

static void large_problems_are_tailored_to_their_tails(void **state)
{
    (void)state;
    check_rows(RMS_NORM, SAMEFOLD_BF16, 2851, 23,
               (test_setup){.overrides = {.width = 8, .height = 8, .rounds = 1}}, "trayed");
    check_rows(
        SOFTMAX, SAMEFOLD_F32, 503, 131,
        (test_setup){.subgroup_size = 32, .overrides = {.width = 1, .height = 4, .rounds = 2}},
        "relayed");
}

static void check_in_place(const samefold_array *x, uint32_t axes, test_setup setup)
{
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_SOFTMAX(axes, x));
    const samefold_problem *plain = computed_plainly(problem);
    setup.overrides.schedule = "crews";
    test_apply(&setup);
    assert_ok(test_compute(problem));
    test_check_outputs(problem, plain);
}

static void misaligned_rows_can_be_rewritten_in_place(void **state)
{
    (void)state;
    check_in_place(TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(5, 301)), ALONG,
                   (test_setup){.subgroup_size = 32, .overrides = {.height = 4, .rounds = 2}});
}

static void columns_can_be_rewritten_in_place(void **state)
{
    (void)state;
    check_in_place(TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(4, 2)), DOWN, (test_setup){0});
}

/* A look-up by a position past the row's end, or by padding of zeros, would be out of range. */
static void misaligned_rows_show_the_callers_code_no_padding(void **state)
{
    (void)state;
    enum { ROWS = 3, LENGTH = 37 };
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(test_set_all(FLOATS(ROWS, LENGTH), 1)),
        SAMEFOLD_TABLES(
            TEST_RANDOM(.name = "lookup", .type = SAMEFOLD_F32, SAMEFOLD_SHAPE(LENGTH))),
        SAMEFOLD_RESULTS(FOLD("total", SUM, ALONG, "lookup(index1) * lookup((i32)x - 1)"),
                         MAP(NULL, "x * total + lookup(index1)", .output = FLOATS(ROWS, LENGTH))));
    const samefold_problem *plain = computed_plainly(problem);
    for (int abreast = 1; abreast <= 2; abreast++) {
        TEST_SETUP(.subgroup_size = abreast == 1 ? 32 : 0,
                   .overrides = {.schedule = "crews", .width = abreast, .height = 4});
        assert_non_null(strstr(test_recipe(problem)->passes[0].summary.data,
                               abreast == 1 ? "relayed" : "trayed"));
        const samefold_problem *copy = test_copy_outputs(problem);
        assert_ok(test_compute(copy));
        test_check_outputs(copy, plain);
    }
}

/* A GPU rounds narrow results in pairs. */
static void narrow_results_have_the_usual_nan(void **state)
{
    (void)state;
    for (int i = 0; i < (is_gpu() ? 4 : 1); i++) {
        const samefold_type type = i % 2 ? SAMEFOLD_F16 : SAMEFOLD_BF16;
        const int64_t length = i < 2 ? 16 : 19;
        const samefold_problem *problem =
            problem_of(SOFTMAX, test_set_all(FLOATS(3, length), -INFINITY), type);
        assert_ok(test_compute(problem));
        const uint16_t *bits = ref_address(output_of(problem), 0);
        for (int64_t flat = 0; flat < 3 * length; flat++)
            assert_int_equal(bits[flat], i % 2 ? 0x7e00 : 0x7fc0);
    }
}

static void columns_are_taken_abreast(void **state)
{
    (void)state;
    check_columns(SOFTMAX, SAMEFOLD_F32, 21, 83,
                  (test_setup){.overrides = {.width = 8, .height = 4, .rounds = 2}});
    static const int64_t lengths[] = {3, 100, 1000, 4096, 5001, 16384};
    for (size_t i = 0; i < SF_LENGTH(lengths) && is_gpu(); i++)
        check_columns((norm)(i % NORM_COUNT), i % 2 ? SAMEFOLD_F32 : SAMEFOLD_BF16,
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
        cmocka_unit_test(decay_is_exp_in_the_normal_range),
        cmocka_unit_test(a_mask_leaves_elements_as_they_were),
        cmocka_unit_test(crews_of_every_size_give_the_plain_bits),
        cmocka_unit_test(misaligned_rows_are_relayed),
        cmocka_unit_test(misaligned_rows_share_trays),
        cmocka_unit_test(short_narrow_rows_have_small_teams),
        cmocka_unit_test(misaligned_arrays_of_every_size_have_trays),
        cmocka_unit_test(large_problems_are_tailored_to_their_tails),
        cmocka_unit_test(narrow_results_have_the_usual_nan),
        cmocka_unit_test(misaligned_rows_show_the_callers_code_no_padding),
        cmocka_unit_test(misaligned_rows_can_be_rewritten_in_place),
        cmocka_unit_test(columns_can_be_rewritten_in_place),
        cmocka_unit_test(columns_are_taken_abreast),
        cmocka_unit_test(a_cpus_sweeps_give_the_plain_bits),
    };
    return TEST_ON_DEVICES(tests);
}
