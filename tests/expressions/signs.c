/* A negative number keeps its meaning where C would take it as unsigned. */
#include "expressions/expectations.h"

static void signed_and_unsigned_compare_by_value(void **state)
{
    (void)state;
    const samefold_array *huge = TEST_ARRAY(.type = SAMEFOLD_U64, .name = "huge");
    ref_set(huge, 0, ref_integer(SAMEFOLD_U64, -1));
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(VECTOR(NULL, SAMEFOLD_U64, 1, 2, 3),
                                            VECTOR("w", SAMEFOLD_U32, 1, 2, 3),
                                            VECTOR("y", SAMEFOLD_I32, -1, 2, 4)),
                            SAMEFOLD_SCALARS(test_scalar("t", SAMEFOLD_I64, -5), huge),
                            .where = "x > t", .body = "int n = 0;\nif (t <= x + 1) n = w >= y;"),
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "x", 3}, {SAMEFOLD_COUNT, SAMEFOLD_I64, "n", 2},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "y < huge && (w > -1)", 3},
           {SAMEFOLD_SUM, SAMEFOLD_I64, "x < t ? 10 : w < y", 1},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "(u32)y < w", 0},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "return (x >> 1) - 0.5f > y;", 1});
}

static void every_source_of_a_sign_counts(void **state)
{
    (void)state;
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(neighbours(NULL, SAMEFOLD_U64, -5ULL), VECTOR("y", SAMEFOLD_I32, -1, 9)),
        SAMEFOLD_SCALARS(test_scalar("t", SAMEFOLD_I64, -5)), .source = "#define LOW(a) ((a) & 1)",
        .body = "const u64 v = x & 7;");
    EXPECT(problem, {SAMEFOLD_COUNT, SAMEFOLD_I64, "(y > 0 ? v : 1u) > t", 2},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "v > t", 2},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "(u64)index0 > t", 2},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "y < 5u", 1},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "LOW(x) > t", 2},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "x == t", 0}, {SAMEFOLD_COUNT, SAMEFOLD_I64, "t != x", 2},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "x == -5 && y == 0xffffffff", 1});
}

static void a_compared_operand_runs_once(void **state)
{
    (void)state;
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(VECTOR(NULL, SAMEFOLD_U64, 1, 2, 3)),
                            SAMEFOLD_SCALARS(test_scalar("t", SAMEFOLD_I64, -1)),
                            .body = "i64 k = -1, a[4] = {0, 2, 4, 6};\n"
                                    "const bool below = (k += 1) < x + t, above = x > k++;"),
           {SAMEFOLD_SUM, SAMEFOLD_I64, "k", 3}, {SAMEFOLD_COUNT, SAMEFOLD_I64, "below", 2},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "above", 3},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "a[index0 & 3] + t < x", 2});
}

static void a_negative_value_stays_negative_beside_unsigned_terms(void **state)
{
    (void)state;
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(VECTOR(NULL, SAMEFOLD_I32, 1, -2, 4)),
        SAMEFOLD_SCALARS(test_scalar("t", SAMEFOLD_I64, 1), test_scalar("u", SAMEFOLD_U32, 5),
                         test_scalar("w", SAMEFOLD_U64, 5)),
        .source = "#define MINUS(a, b) ((a) - (b))");
    EXPECT(problem, {SAMEFOLD_SUM, SAMEFOLD_I64, "abs(x) - 5 + t", -5},
           {SAMEFOLD_SUM, SAMEFOLD_I64, "x - u", -12}, {SAMEFOLD_MIN, SAMEFOLD_I32, "x - u", -7},
           {SAMEFOLD_MEAN, SAMEFOLD_F32, "x - w", -4},
           {SAMEFOLD_SUM, SAMEFOLD_F32, "x * sizeof(f32)", 12},
           {SAMEFOLD_ARGMIN, SAMEFOLD_I64, "return x * w;", 1},
           {SAMEFOLD_MEAN, SAMEFOLD_F32, "MINUS(x, u)", -4},
           {SAMEFOLD_SUM, SAMEFOLD_I64, "min(abs(x), 2u)", 5});
}

static void a_u64_sum_has_either_sign(void **state)
{
    (void)state;
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(VECTOR(NULL, SAMEFOLD_U64, 1, 2, 9),
                                         VECTOR("huge", SAMEFOLD_U64, 0x3p62, 0x3p62, 0x3p62)),
                         SAMEFOLD_SCALARS(test_scalar("t", SAMEFOLD_I64, -5)));
    EXPECT(problem, {SAMEFOLD_MEAN, SAMEFOLD_F32, "x + t", -1},
           {SAMEFOLD_SUM, SAMEFOLD_I64, "x + t", -3}, {SAMEFOLD_MIN, SAMEFOLD_I64, "x + t", -4},
           {SAMEFOLD_MEAN, SAMEFOLD_F32, "huge + t", 0x3p62},
           {SAMEFOLD_ARGMAX, SAMEFOLD_I64, "huge + x + t", 2});
    expect_misfit(problem, (expectation){SAMEFOLD_ARGMAX, SAMEFOLD_I64, "x + t", 0}, "u64");
    expect_misfit(problem, (expectation){SAMEFOLD_MEAN, SAMEFOLD_F32, "(i64)x + *&t", 0}, "u64");
}

static void a_signed_abs_leaves_the_rest_of_opencl_alone(void **state)
{
    (void)state;
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(VECTOR(NULL, SAMEFOLD_I32, 1, -2, 3)),
                            .body = "#ifdef __OPENCL_VERSION__\n"
                                    "const i32 held = clamp(abs(x), 0u, 2u);\n"
                                    "const i32 least = min(abs((int2)(0, x)), 2u).y +\n"
                                    "    (i32)max((float4)(-1), (float4)(0)).w;\n"
                                    "#else\n"
                                    "const i32 held = min(abs(x), 2), least = held;\n"
                                    "#endif\n"),
           {SAMEFOLD_SUM, SAMEFOLD_I64, "held", 5}, {SAMEFOLD_SUM, SAMEFOLD_I64, "least", 5});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signed_and_unsigned_compare_by_value),
        cmocka_unit_test(every_source_of_a_sign_counts),
        cmocka_unit_test(a_compared_operand_runs_once),
        cmocka_unit_test(a_negative_value_stays_negative_beside_unsigned_terms),
        cmocka_unit_test(a_u64_sum_has_either_sign),
        cmocka_unit_test(a_signed_abs_leaves_the_rest_of_opencl_alone),
    };
    return TEST_ON_DEVICES(tests);
}
