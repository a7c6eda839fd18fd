/* What an expression can see: inputs, indices, scalars, its own source and the helpers. */
#include <math.h>

#include "core/runtime/context.h"
#include "core/runtime/kernel_cache.h"
#include "reference/arithmetic.h"
#include "support/cases.h"

enum { ROWS = 37, COLUMNS = 301, COUNT = ROWS * COLUMNS };
#define MATRIX(element_type) .type = (element_type), SAMEFOLD_SHAPE(ROWS, COLUMNS)

static samefold_result *row_sums(samefold_type type, const char *value)
{
    return TEST_KEEP(SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(1), .value = value,
                                     .value_type = type,
                                     .output = TEST_ARRAY(.type = type, SAMEFOLD_SHAPE(ROWS))));
}

static void the_most_inputs_of_mixed_types_broadcast(void **state)
{
    (void)state;
    const samefold_array *inputs[SAMEFOLD_MAX_INPUTS] = {
        TEST_RANDOM(MATRIX(SAMEFOLD_F32), .name = "a"),
        TEST_RANDOM(MATRIX(SAMEFOLD_F16), .name = "b", .offset = 2),
        TEST_RANDOM(MATRIX(SAMEFOLD_BOOL), .name = "c", .offset = 3),
        TEST_RANDOM(MATRIX(SAMEFOLD_I8), .name = "d", TEST_STRIDES(1, ROWS)),
        TEST_RANDOM(MATRIX(SAMEFOLD_C64), .name = "e", TEST_STRIDES(COLUMNS, -1)),
        TEST_RANDOM(.type = SAMEFOLD_BF16, SAMEFOLD_SHAPE(COLUMNS), .name = "f"),
        TEST_RANDOM(.type = SAMEFOLD_I16, SAMEFOLD_SHAPE(1, COLUMNS), .name = "g"),
        TEST_RANDOM(.type = SAMEFOLD_U64, SAMEFOLD_SHAPE(COLUMNS), .name = "h", TEST_STRIDES(2)),
        TEST_RANDOM(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(ROWS, 1), .name = "i"),
        TEST_RANDOM(.type = SAMEFOLD_I64, SAMEFOLD_SHAPE(ROWS, 1), .name = "j"),
        TEST_RANDOM(.type = SAMEFOLD_U16, SAMEFOLD_SHAPE(1), .name = "k"),
        TEST_RANDOM(.type = SAMEFOLD_I32, .name = "l"),
    };
    const samefold_result *sums =
        row_sums(SAMEFOLD_F32, "a + b + c + d + e.re + f + g / 256.0f + h * 0x1p-60f + i + "
                               "j * 0x1p-60f + k / 256.0f + l * 0x1p-28f");
    const float weights[] = {1, 1, 1, 1, 1, 1, 0x1p-8f, 0x1p-60f, 1, 0x1p-60f, 0x1p-8f, 0x1p-28f};

    const samefold_array *values = TEST_ARRAY(MATRIX(SAMEFOLD_F32));
    for (int64_t flat = 0; flat < COUNT; flat++) {
        float value = 0;
        for (int i = 0; i < SAMEFOLD_MAX_INPUTS; i++) {
            const int64_t count = ref_element_count(inputs[i]);
            value += test_get_float(inputs[i], count == ROWS ? flat / COLUMNS : flat % count) *
                     weights[i];
        }
        test_put(values, flat, value);
    }
    assert_styles_give(SAMEFOLD_PROBLEM(.input_count = SAMEFOLD_MAX_INPUTS, .inputs = inputs,
                                        SAMEFOLD_RESULTS(sums)),
                       test_folded(sums, values, NULL));
}

/* The names are ones that a kernel might well use itself. */
static void a_body_calls_the_callers_source(void **state)
{
    (void)state;
    const samefold_array *position = TEST_RANDOM(MATRIX(SAMEFOLD_F32), .name = "position");
    const samefold_array *output = TEST_RANDOM(MATRIX(SAMEFOLD_F32), .name = "output");
    const samefold_result *sums = row_sums(SAMEFOLD_F32, "leaf + inputs");
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(position, output), SAMEFOLD_RESULTS(sums),
        SAMEFOLD_SCALARS(test_scalar("call", SAMEFOLD_I32, 3),
                         test_scalar("state", SAMEFOLD_F32, 0.5)),
        .source = "FUNCTION float combine(float a, float b) { return a > b ? a - b : b; }",
        .body = "float leaf = position;\n"
                "for (int i = 0; i < call; i++)\n"
                "    leaf = combine(leaf, output);\n"
                "const float inputs = state; // The text may end in a comment.");

    const samefold_array *values = TEST_ARRAY(MATRIX(SAMEFOLD_F32));
    for (int64_t flat = 0; flat < COUNT; flat++) {
        const float b = test_get_float(output, flat);
        float leaf = test_get_float(position, flat);
        for (int i = 0; i < 3; i++)
            leaf = leaf > b ? leaf - b : b;
        test_put(values, flat, leaf + 0.5f);
    }
    assert_styles_give(problem, test_folded(sums, values, NULL));
}

static void indices_are_logical_whatever_the_strides(void **state)
{
    (void)state;
    const samefold_array *x =
        TEST_RANDOM(.type = SAMEFOLD_U32, SAMEFOLD_SHAPE(5, 1, 7, 43), TEST_STRIDES(1, 0, -215, 5));
    const samefold_result *sums =
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(0) | SAMEFOLD_AXIS(3),
                        .value_type = SAMEFOLD_U32,
                        .value = "x * (u32)(((index0 + index1) * 7 + index2) * 43 + index3)",
                        .output = TEST_ARRAY(.type = SAMEFOLD_U64, SAMEFOLD_SHAPE(1, 7)));

    const samefold_array *values = test_copy(x);
    for (int64_t flat = 0; flat < ref_element_count(x); flat++)
        ref_set(values, flat, ref_multiply(ref_get(x, flat), ref_integer(SAMEFOLD_U32, flat)));
    assert_styles_give(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(sums),
                                        .order = SAMEFOLD_MEMORY_ORDER),
                       test_folded(sums, values, NULL));
}

static void a_shape_needs_no_input(void **state)
{
    (void)state;
    const samefold_result *sums = row_sums(SAMEFOLD_I64, "index0 * index1");
    const samefold_array *expected = test_copy(sums->output);
    for (int row = 0; row < ROWS; row++)
        test_put(expected, row, row * (COLUMNS * (COLUMNS - 1.0) / 2));
    assert_styles_give(SAMEFOLD_PROBLEM(SAMEFOLD_SHAPE(ROWS, COLUMNS), SAMEFOLD_RESULTS(sums)),
                       expected);
}

static void scalars_of_every_type(void **state)
{
    (void)state;
    const samefold_array *scalars[SAMEFOLD_MAX_SCALARS];
    uint32_t count = 0;
    const char *choice = "0";
    for (samefold_type type = SAMEFOLD_BOOL; type <= SAMEFOLD_C128; type++) {
        if (!test_device_has(type))
            continue;
        const char *name = test_format("some_%s", samefold_type_name(type));
        const char *part = ref_kind_of(type) == REF_COMPLEX ? ".im" : "";
        choice = test_format("index0 == %u ? (f32)%s%s : %s", count, name, part, choice);
        scalars[count++] = test_fill(TEST_ARRAY(.type = type, .name = name), TEST_FACTORS, type);
    }
    const samefold_array *output = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(count));
    const samefold_array *expected = test_copy(output);
    for (uint32_t i = 0; i < count; i++) {
        const ref_value value = ref_get(scalars[i], 0);
        ref_set(expected, i,
                ref_kind_of(value.type) == REF_COMPLEX ? ref_real(SAMEFOLD_F32, value.imaginary)
                                                       : value);
    }
    assert_ok(test_compute(
        SAMEFOLD_PROBLEM(SAMEFOLD_SHAPE(count), .scalar_count = count, .scalars = scalars,
                         SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = choice, .output = output)))));
    assert_same_bits(output, expected);
}

static int64_t kernels_built(void)
{
    const sf_kernel_counts counts = sf_kernel_cache_counts(test_context()->kernels);
    return counts.compiled + counts.from_disk;
}

static void a_new_scalar_value_compiles_nothing(void **state)
{
    (void)state;
    const samefold_array *x =
        TEST_SET(TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(3)), 1, 2, 3);
    const samefold_array *factor = test_scalar("factor", SAMEFOLD_F32, 2);
    const samefold_array *sum = TEST_ARRAY(.type = SAMEFOLD_F32);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(x), SAMEFOLD_SCALARS(factor),
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_ALL_AXES,
                                         .value = "factor * x", .output = sum)));
    const int64_t at_first = kernels_built();
    assert_ok(samefold_compute(test_context(), problem, NULL));
    assert_elements(sum, 12);
    samefold_plan *plan = test_plan(problem, 0);
    const int64_t built = kernels_built();
    assert_true(built > at_first);

    test_put(factor, 0, -5);
    assert_ok(samefold_compute(test_context(), problem, NULL));
    assert_elements(sum, -30);
    assert_ok(samefold_plan_run(plan, SAMEFOLD_RUN(.scalars = &factor)));
    assert_elements(sum, -30);
    assert_ok(samefold_plan_run(plan, NULL)); /* The plan kept the value that it was given. */
    assert_elements(sum, 12);
    assert_int_equal(kernels_built(), built);
}

/* Contraction, or a fast divide or square root, changes many of these. */
static void arithmetic_rounds_each_operation(void **state)
{
    (void)state;
    if (!(test_device()->flags & SAMEFOLD_DEVICE_EXACT_DIVIDE))
        test_skip("the device does not round divide and square root correctly");
    const samefold_array *x = TEST_RANDOM(MATRIX(SAMEFOLD_F32));
    const samefold_array *y = TEST_RANDOM(MATRIX(SAMEFOLD_F32), .name = "y");
    const char *const values[] = {"x * y + x", "fma(x, y, x)", "x / y", "sqrt(x)"};
    const samefold_result *results[4];
    const samefold_array *expected[4];
    for (int i = 0; i < 4; i++) {
        results[i] = TEST_KEEP(
            SAMEFOLD_RESULT(.value = values[i], .output = TEST_ARRAY(MATRIX(SAMEFOLD_F32))));
        expected[i] = test_copy(results[i]->output);
    }
    for (int64_t flat = 0; flat < COUNT; flat++) {
        const float a = test_get_float(x, flat);
        const float b = test_get_float(y, flat);
        const float answers[] = {a * b + a, fmaf(a, b, a), a / b, sqrtf(a)};
        for (int i = 0; i < 4; i++)
            test_put(expected[i], flat, answers[i]);
    }
    test_check_styles(
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, y), .result_count = 4, .results = results), expected);
}

static void a_complex_dot_product(void **state)
{
    (void)state;
    const samefold_array *x = TEST_RANDOM(MATRIX(SAMEFOLD_C64));
    const samefold_array *y = TEST_RANDOM(MATRIX(SAMEFOLD_C64), .name = "y");
    const samefold_result *sums = row_sums(SAMEFOLD_C64, "c64_mul(c64_conj(x), y)");
    const samefold_array *values = test_copy(x);
    for (int64_t flat = 0; flat < COUNT; flat++) {
        ref_value conjugate = ref_get(x, flat);
        conjugate.imaginary = -conjugate.imaginary;
        ref_set(values, flat, ref_multiply(conjugate, ref_get(y, flat)));
    }
    assert_styles_give(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, y), SAMEFOLD_RESULTS(sums)),
                       test_folded(sums, values, NULL));
}

/* Powers of two keep these exact, and would overflow the textbook formulas. */
static void complex_helpers_keep_their_range(void **state)
{
    (void)state;
    const samefold_array *output = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(5));
    assert_ok(test_compute(SAMEFOLD_PROBLEM(
        SAMEFOLD_SHAPE(5), SAMEFOLD_SCALARS(test_scalar("big", SAMEFOLD_F32, 0x1p100)),
        .body = "const c64 a = c64_scale(c64_make(3, 4), big), b = c64_make(big, big);\n"
                "const c64 ratio = c64_div(a, b), gap = c64_sub(c64_add(a, a), b);\n"
                "const f32 parts[] = {c64_abs(a), ratio.re, ratio.im, gap.im, c64_abs2(ratio)};",
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "parts[index0]", .output = output)))));
    assert_elements(output, 0x5p100, 3.5, 0.5, 0x7p100, 12.5);
}

static void a_value_takes_its_declared_type(void **state)
{
    (void)state;
    const samefold_array *x =
        TEST_SET(TEST_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(3)), 200, 100, 3);
    const samefold_type types[] = {SAMEFOLD_U8, SAMEFOLD_NO_TYPE, SAMEFOLD_BOOL};
    const double sums[] = {144 + 200 + 6, 606, 3};
    const samefold_result *results[3];
    for (int i = 0; i < 3; i++)
        results[i] = TEST_KEEP(SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_ALL_AXES,
                                               .value = "2 * x", .value_type = types[i],
                                               .output = TEST_ARRAY(.type = SAMEFOLD_I64)));
    assert_ok(
        test_compute(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), .result_count = 3, .results = results)));
    for (int i = 0; i < 3; i++)
        assert_elements(results[i]->output, sums[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_most_inputs_of_mixed_types_broadcast),
        cmocka_unit_test(a_body_calls_the_callers_source),
        cmocka_unit_test(indices_are_logical_whatever_the_strides),
        cmocka_unit_test(a_shape_needs_no_input),
        cmocka_unit_test(scalars_of_every_type),
        cmocka_unit_test(a_new_scalar_value_compiles_nothing),
        cmocka_unit_test(arithmetic_rounds_each_operation),
        cmocka_unit_test(a_complex_dot_product),
        cmocka_unit_test(complex_helpers_keep_their_range),
        cmocka_unit_test(a_value_takes_its_declared_type),
    };
    return TEST_ON_DEVICES(tests);
}
