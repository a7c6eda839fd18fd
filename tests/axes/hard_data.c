/* Data on which a textbook formula overflows, underflows or cancels. The right results are known
 * exactly, or are worked out in integers. */
#include <float.h>
#include <math.h>

#include "reference/values.h"
#include "support/cases.h"

enum { LONGEST = 64 };

/* Short lists are padded with holes, so that all of one type share a kernel. */
typedef struct trial {
    samefold_op op;
    double right;
    double elements[LONGEST];
    int count;
} trial;

#define OF(...) {__VA_ARGS__}, SF_LENGTH(((double[]){__VA_ARGS__}))

static void check_close(const char *what, double given, long double right, double tolerance)
{
    const bool same = given == right || (isnan(given) && isnan(right));
    if (!same && !(fabsl(given / right - 1) <= tolerance))
        test_fail("%s is %.17g, not %.17Lg", what, given, right);
}

static double epsilon_of(samefold_type type)
{
    return type == SAMEFOLD_F32 ? FLT_EPSILON : DBL_EPSILON;
}

static void check_trials(samefold_type type, const trial *trials, size_t count)
{
    const samefold_problem *problem = test_case_problem(test_parse_case(
        test_format("prod,mean,var,std,logsumexp %s %d mask", samefold_type_name(type), LONGEST)));
    for (const trial *one = trials; one < trials + count; one++) {
        for (int i = 0; i < LONGEST; i++) {
            test_put(problem->inputs[0], i, one->elements[i]);
            test_put(problem->mask, i, i < one->count);
        }
        const char *what = test_format("%s of %g, %g, ...", samefold_op_name(one->op),
                                       one->elements[0], one->elements[1]);
        const samefold_problem *expected = test_expected(problem);
        assert_ok(test_compute(problem));
        test_check_outputs(problem, expected);
        for (uint32_t i = 0; i < problem->result_count; i++)
            if (problem->results[i]->op == (int)one->op)
                check_close(what, ref_get(problem->results[i]->output, 0).real, one->right,
                            2 * epsilon_of(type));
    }
}

static void the_whole_range_of_f32(void **state)
{
    (void)state;
    trial trials[] = {
        {SAMEFOLD_PROD, 0, {0}, LONGEST},
        {SAMEFOLD_PROD, 3, OF(0x1p100, 0x3p100, 0x1p-149, 0x1p-51)},
        {SAMEFOLD_PROD, -INFINITY, OF(1e30, -1e30)},
        {SAMEFOLD_PROD, NAN, OF(0, INFINITY)},
        {SAMEFOLD_MEAN, (double)(3e38F - 2e38F) / 4, OF(3e38, 3e38, -3e38, -2e38)},
        {SAMEFOLD_MEAN, FLT_MAX, OF(FLT_MAX, FLT_MAX, FLT_MAX)},
        {SAMEFOLD_MEAN, -INFINITY, OF(3e38, 3e38, -INFINITY)},
        {SAMEFOLD_VAR, 0.5, OF(1e7, 1e7 + 1, 1e7 + 1, 1e7 + 2)},
        {SAMEFOLD_VAR, 0x1p126, OF(0x1p63, -0x1p63, 0x1p63, -0x1p63, 0x1p63, -0x1p63)},
        {SAMEFOLD_VAR, INFINITY, OF(3e38, -3e38, -3e38, 3e38)},
        {SAMEFOLD_VAR, NAN, OF(1, 2, INFINITY)},
        {SAMEFOLD_VAR, 0, OF(FLT_MAX, FLT_MAX, FLT_MAX)},
        {SAMEFOLD_STD, 2e38, OF(2e38, -2e38)},
        {SAMEFOLD_STD, 1e-25, OF(1e-25, 3e-25)},
        {SAMEFOLD_LOGSUMEXP, 9.357622968839737e-14, OF(0, -30)},
        {SAMEFOLD_LOGSUMEXP, 0, OF(-INFINITY, 0, -200)},
        {SAMEFOLD_LOGSUMEXP, -INFINITY, OF(-INFINITY, -INFINITY)},
    };
    for (int i = 0; i < LONGEST; i++)
        trials[0].elements[i] = i;
    check_trials(SAMEFOLD_F32, trials, SF_LENGTH(trials));
}

static void the_whole_range_of_f64(void **state)
{
    (void)state;
    test_require_fp64();
    static const trial trials[] = {
        {SAMEFOLD_PROD, 1e200, OF(1e-200, 1, 1e200, 1e200)},
        {SAMEFOLD_MEAN, 1.5e308, OF(1.4e308, 1.6e308)},
        {SAMEFOLD_STD, 1e308, OF(1e308, -1e308)},
        {SAMEFOLD_STD, 1e-300, OF(1e-300, 3e-300)},
        {SAMEFOLD_LOGSUMEXP, 2.8625185805493937e-20, OF(0, -45)},
        {SAMEFOLD_LOGSUMEXP, 9.85967654375977e-305, OF(-700, 0)},
    };
    check_trials(SAMEFOLD_F64, trials, SF_LENGTH(trials));
}

/* The small part must outlive a detour beyond the range, and so must a running product. */
static void complex_products_and_scans(void **state)
{
    (void)state;
    const samefold_problem *problem = test_case_problem(test_parse_case("prod c64 4"));
    const double reals[] = {0x1p100, 0x1p100, 0x1p-60, 0x1p-60};
    for (int i = 0; i < 4; i++)
        ref_set(problem->inputs[0], i, ref_complex(SAMEFOLD_C64, reals[i], i ? 0 : 0x3p-100));
    assert_ok(test_compute(problem));
    const ref_value product = ref_get(problem->results[0]->output, 0);
    assert_true(product.real == 0x1p80 && product.imaginary == 0x3p-120);

    problem = test_case_problem(test_parse_case("prod f32 4 scan"));
    test_set((samefold_array *)problem->inputs[0], reals, 4);
    assert_ok(test_compute(problem));
    assert_elements(problem->results[0]->output, 0x1p100, INFINITY, INFINITY, 0x1p80);
}

/* Each element is `base` plus a whole number of units, whose variance integers give exactly. */
static void check_offset(const char *results, int64_t base, double unit, int64_t outlier)
{
    enum { COUNT = 1000 };
    const samefold_problem *problem =
        test_case_problem(test_parse_case(test_format("%s %d", results, COUNT)));
    const samefold_array *x = problem->inputs[0];
    test_random random = test_random_stream(0);
    int64_t sum = 0, squares = 0;
    for (int i = 0; i < COUNT; i++) {
        const int64_t units = i == 0 ? outlier : test_random_between(&random, -200, 200);
        sum += units;
        squares += units * units;
        ref_set(x, i,
                ref_kind_of(x->type) == REF_REAL
                    ? ref_real(x->type, (double)base + (double)units * unit)
                    : ref_integer(x->type, base + units));
    }
    assert_ok(test_compute(problem));
    const long double variance =
        (long double)(COUNT * squares - sum * sum) / (COUNT * COUNT) * unit * unit;
    for (int i = 0; i < 2; i++) {
        const samefold_array *output = problem->results[i]->output;
        check_close(i ? "std" : "var", ref_get(output, 0).real, i ? sqrtl(variance) : variance,
                    4 * epsilon_of(output->type));
    }
}

static void variance_ignores_an_offset(void **state)
{
    (void)state;
    for (int64_t outlier = 0; outlier <= 30000; outlier += 30000) {
        check_offset("var,std f32", 0, 0x1p-7, outlier);
        check_offset("var,std f32", 100000, 0x1p-7, outlier);
        check_offset("var,std f32", 10000000, 1, outlier);
        check_offset("var:f32,std:f32 i32", -2000000000, 1, outlier);
        check_offset("var:f32,std:f32 u16", 35000, 1, outlier);
        check_offset("var:f32,std:f32 u64", -100000, 1, outlier);
        if (test_device_has(SAMEFOLD_F64)) {
            check_offset("var,std f64", INT64_C(1) << 45, 0x1p-7, outlier);
            check_offset("var,std i64", INT64_C(1) << 60, 1, outlier);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_whole_range_of_f32),
        cmocka_unit_test(the_whole_range_of_f64),
        cmocka_unit_test(complex_products_and_scans),
        cmocka_unit_test(variance_ignores_an_offset),
    };
    return TEST_ON_DEVICES(tests);
}
