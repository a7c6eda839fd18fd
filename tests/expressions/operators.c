/* Callers' own operators. */
#include <math.h>

#include "core/source/files.h"
#include "reference/values.h"
#include "support/cases.h"

/* ---- Products of 2x2 matrices, which do not commute, and round ------------------------------- */

/* The identity is NaN, so that a hole or padding that reaches combine() spoils the result. */
static const char matrix_product[] =
    "typedef matrix state;\n"
    "typedef f32 result;\n"
    "FUNCTION state identity(void) { return shear(NAN, NAN); }\n"
    "FUNCTION state lift(matrix x, ordinal position) { return x; }\n"
    "FUNCTION state combine(state l, state r) {\n"
    "    const state product = {l.a * r.a + l.b * r.c, l.a * r.b + l.b * r.d,\n"
    "                           l.c * r.a + l.d * r.c, l.c * r.b + l.d * r.d};\n"
    "    return product;\n"
    "}\n"
    "FUNCTION result finish(state m, ordinal count) {\n"
    "    return count ? m.a + 2 * m.b + 4 * m.c + 8 * m.d + count : -1;\n"
    "}\n";

static const char matrix_source[] = "typedef struct { f32 a, b, c, d; } matrix;\n"
                                    "FUNCTION matrix shear(f32 b, f32 c) {\n"
                                    "    const matrix m = {1, b / 1024, c / 1024, 1};\n"
                                    "    return m;\n"
                                    "}\n";

typedef struct matrix {
    float a, b, c, d;
    int count; /* 0 for a hole. */
} matrix;

static matrix multiply(matrix l, matrix r)
{
    if (l.count == 0 || r.count == 0)
        return l.count == 0 ? r : l;
    return (matrix){l.a * r.a + l.b * r.c, l.a * r.b + l.b * r.d, l.c * r.a + l.d * r.c,
                    l.c * r.b + l.d * r.d, l.count + r.count};
}

static float product_of(matrix *factors, int64_t count)
{
    for (int64_t stride = 1; stride < count; stride *= 2) {
        for (int64_t i = 0; i + stride < count; i += 2 * stride)
            factors[i] = multiply(factors[i], factors[i + stride]);
    }
    const matrix m = factors[0];
    return m.count ? m.a + 2 * m.b + 4 * m.c + 8 * m.d + (float)m.count : -1;
}

/* Folds axis 0. The mask leaves nothing of the first column. */
static void check_matrix_products(int64_t length, int64_t columns, bool masked,
                                  void (*check)(const samefold_problem *,
                                                const samefold_array *const *))
{
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(length, columns));
    const samefold_array *y =
        TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(length, columns), .name = "y");
    const samefold_array *output = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(columns));
    const samefold_array *expected = test_copy(output);
    matrix *factors = test_allocate((size_t)length * sizeof *factors);
    for (int64_t column = 0; column < columns; column++) {
        for (int64_t row = 0; row < length; row++) {
            const float b = test_get_float(x, row * columns + column);
            const float c = test_get_float(y, row * columns + column);
            factors[row] = (matrix){1, b / 1024, c / 1024, 1, !masked || (column > 0 && b < c)};
        }
        test_put(expected, column, product_of(factors, length));
    }
    const samefold_result *product =
        SAMEFOLD_RESULT(.custom = TEST_OPERATOR(.state_size = 4 * sizeof(float),
                                                .source = matrix_product),
                        .axes = SAMEFOLD_AXIS(0), .value = "shear(x, y)", .output = output);
    check(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, y), SAMEFOLD_RESULTS(product),
                           .source = matrix_source, .where = masked ? "index1 > 0 && x < y" : NULL),
          &expected);
}

static void matrix_products_among_holes(void **state)
{
    (void)state;
    check_matrix_products(333, 21, true, test_check_schedules);
}

static void matrix_products_over_several_passes(void **state)
{
    (void)state;
    check_matrix_products(300007, 1, false, test_check_styles);
}

/* ---- Others ---------------------------------------------------------------------------------- */

/* Counts the nodes at which the right side does not start where the left one ends. */
static const char adjacency[] =
    "typedef struct { i64 first, last, gaps; } state;\n"
    "typedef i64 result;\n"
    "FUNCTION state identity(void) { const state s = {-5, -5, 1000}; return s; }\n"
    "FUNCTION state lift(value x, ordinal position) {\n"
    "    const state s = {position, position, x != position};\n"
    "    return s;\n"
    "}\n"
    "FUNCTION state combine(state l, state r) {\n"
    "    const state s = {l.first, r.last, l.gaps + r.gaps + (l.last + 1 != r.first)};\n"
    "    return s;\n"
    "}\n"
    "FUNCTION result finish(state s, ordinal count) { return s.gaps ? -s.gaps : s.last + count; "
    "}\n";

static void an_operator_sees_positions_in_the_chosen_order(void **state)
{
    (void)state;
    const samefold_array *output = TEST_ARRAY(.type = SAMEFOLD_I64, SAMEFOLD_SHAPE(3));
    const samefold_result *result =
        SAMEFOLD_RESULT(.custom = TEST_OPERATOR(.state_size = 24, .source = adjacency),
                        .value = "index2 * 7 + index0", .axes = SAMEFOLD_AXIS(0) | SAMEFOLD_AXIS(2),
                        .output = output);
    assert_styles_give(SAMEFOLD_PROBLEM(SAMEFOLD_SHAPE(7, 3, 100), SAMEFOLD_RESULTS(result),
                                        .order = SAMEFOLD_COLUMN_MAJOR),
                       test_set_all(test_copy(output), 699 + 700));
}

/* The commonest of a byte's low six bits. */
static const char mode[] =
    "typedef struct { u32 counts[64]; } state;\n"
    "typedef u8 result;\n"
    "FUNCTION state identity(void) { const state s = {{0}}; return s; }\n"
    "FUNCTION state lift(value x, ordinal position) {\n"
    "    state s = identity();\n"
    "    s.counts[x % 64] = 1;\n"
    "    return s;\n"
    "}\n"
    "FUNCTION state combine(state l, state r) {\n"
    "    NO_UNROLL for (int i = 0; i < 64; i++) l.counts[i] += r.counts[i];\n"
    "    return l;\n"
    "}\n"
    "FUNCTION result finish(state s, ordinal count) {\n"
    "    int best = 0;\n"
    "    NO_UNROLL for (int i = 1; i < 64; i++) best = s.counts[i] > s.counts[best] ? i : best;\n"
    "    return best;\n"
    "}\n";

static void the_largest_state(void **state)
{
    (void)state;
    enum { LENGTH = 3001 };
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(LENGTH));
    int counts[64] = {0};
    for (int i = 0; i < LENGTH; i++)
        counts[ref_get(x, i).integer % 64]++;
    int best = 0;
    for (int i = 1; i < 64; i++)
        best = counts[i] > counts[best] ? i : best;

    const samefold_result *result =
        SAMEFOLD_RESULT(.custom =
                            TEST_OPERATOR(.state_size = SAMEFOLD_MAX_STATE_SIZE, .source = mode),
                        .axes = SAMEFOLD_ALL_AXES, .output = TEST_ARRAY(.type = SAMEFOLD_U8));
    /* Only in the device's own style: a CPU takes half a minute to compile a GPU's tiles for it. */
    assert_ok(test_compute(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(result))));
    assert_elements(result->output, best);
}

/* Each u32 is the map t -> high * t + low, on 16 bits; composing those does not commute. */
static const char composition[] =
    "typedef u32 state;\n"
    "typedef u32 result;\n"
    "FUNCTION state identity(void) { return 0x10000; }\n"
    "FUNCTION state lift(value x, ordinal position) { return x; }\n"
    "FUNCTION state combine(state l, state r) { return (r >> 16) * (l >> 16) << 16 |\n"
    "                                                  ((r >> 16) * l + r) & 0xffff; }\n"
    "FUNCTION result finish(state total, ordinal count) { return total; }\n";

static void accumulating_puts_the_old_value_on_the_left(void **state)
{
    (void)state;
    const samefold_array *x =
        TEST_SET(TEST_ARRAY(.type = SAMEFOLD_U32, SAMEFOLD_SHAPE(2)), 0x20001, 0x30002);
    const samefold_array *output = TEST_SET(TEST_ARRAY(.type = SAMEFOLD_U32), 0x50007);
    const samefold_result *result =
        SAMEFOLD_RESULT(.custom = TEST_OPERATOR(.state_size = 4, .source = composition),
                        .axes = SAMEFOLD_ALL_AXES, .flags = SAMEFOLD_ACCUMULATE, .output = output);
    assert_ok(test_compute(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(result))));
    assert_elements(output, 3 * 2 * 5 * 0x10000 + 3 * (2 * 7 + 1) + 2);
}

static void a_built_in_operators_file_works_as_a_callers(void **state)
{
    (void)state;
    const samefold_problem *built_in =
        test_case_problem(test_parse_case("logsumexp,sum f32 9x1001 axes=1"));
    const samefold_problem *expected = test_expected(built_in);
    const samefold_result *copied =
        SAMEFOLD_RESULT(.custom =
                            TEST_OPERATOR(.state_size = 8,
                                          .source = sf_files[SF_FILE_OPERATORS_LOGSUMEXP].text),
                        .axes = SAMEFOLD_AXIS(1), .output = built_in->results[0]->output);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(built_in->inputs[0]), SAMEFOLD_RESULTS(copied, built_in->results[1]));
    assert_ok(test_compute(problem));
    test_check_outputs(problem, expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrix_products_among_holes),
        cmocka_unit_test(matrix_products_over_several_passes),
        cmocka_unit_test(an_operator_sees_positions_in_the_chosen_order),
        cmocka_unit_test(the_largest_state),
        cmocka_unit_test(accumulating_puts_the_old_value_on_the_left),
        cmocka_unit_test(a_built_in_operators_file_works_as_a_callers),
    };
    return TEST_ON_DEVICES(tests);
}
