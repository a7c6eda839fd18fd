/* Results against the textbook formulas in long double, which owe nothing to the tree or to the
 * host reference. */
#include <math.h>

#include "reference/arithmetic.h"
#include "support/cases.h"

enum { LENGTH = 100003, TREE_DEPTH = 17 };

/* Compensated, so that the oracle is the more accurate even where long double is only double. */
typedef struct careful_sum {
    long double sum;
    long double lost;
} careful_sum;

static void add_to(careful_sum *total, long double term)
{
    const long double corrected = term - total->lost;
    const long double sum = total->sum + corrected;
    total->lost = (sum - total->sum) - corrected;
    total->sum = sum;
}

/* The sum of |x - centre|^power, for a power of 1 or 2. */
static long double distances(const samefold_array *x, long double centre, int power)
{
    careful_sum total = {0};
    for (int64_t i = 0; i < LENGTH; i++) {
        const long double distance = fabsl(ref_get(x, i).real - centre);
        add_to(&total, power == 2 ? distance * distance : distance);
    }
    return total.sum;
}

static long double exponentials(const samefold_array *x, long double centre)
{
    careful_sum total = {0};
    for (int64_t i = 0; i < LENGTH; i++)
        add_to(&total, expl(ref_get(x, i).real - centre));
    return total.sum;
}

/* The elements are positive. */
static long double oracle(samefold_op op, const samefold_array *x)
{
    const long double mean = distances(x, 0, 1) / LENGTH;
    switch (op) {
    case SAMEFOLD_MEAN:
        return mean;
    case SAMEFOLD_VAR:
        return distances(x, mean, 2) / LENGTH;
    case SAMEFOLD_STD:
        return sqrtl(distances(x, mean, 2) / LENGTH);
    case SAMEFOLD_NORM2:
        return sqrtl(distances(x, 0, 2));
    case SAMEFOLD_LOGSUMEXP:
        return mean + logl(exponentials(x, mean));
    default:
        return mean * LENGTH;
    }
}

static double unit_roundoff(samefold_type type)
{
    return type == SAMEFOLD_F32 ? 0x1p-24 : 0x1p-53;
}

/* Each level of the tree may add one rounding error. */
static void check_operators(samefold_type type, double lowest, double spread)
{
    const char *line = test_format("sum,mean,var,std,norm1,norm2,logsumexp %s %d",
                                   samefold_type_name(type), LENGTH);
    const samefold_problem *problem = test_case_problem(test_parse_case(line));
    const samefold_array *x = problem->inputs[0];
    test_random random = test_random_stream(0);
    for (int64_t i = 0; i < LENGTH; i++)
        ref_set(x, i,
                ref_real(type, lowest + spread * ldexp((double)test_random_bits(&random), -64)));
    assert_ok(test_compute(problem));

    for (uint32_t i = 0; i < problem->result_count; i++) {
        const samefold_op op = problem->results[i]->op;
        const long double error = ref_get(problem->results[i]->output, 0).real / oracle(op, x) - 1;
        if (!(fabsl(error) <= TREE_DEPTH * unit_roundoff(type)))
            test_fail("%s from %g has a relative error of %Lg", samefold_op_name(op), lowest,
                      error);
    }
}

static void operators_in_f32(void **state)
{
    (void)state;
    check_operators(SAMEFOLD_F32, 0, 20);
    check_operators(SAMEFOLD_F32, 1000, 1);
}

static void operators_in_f64(void **state)
{
    (void)state;
    test_require_fp64();
    check_operators(SAMEFOLD_F64, 0, 20);
    check_operators(SAMEFOLD_F64, 1e9, 1);
}

/* ---- exp and log ----------------------------------------------------------------------------- */

static void check_rounding(const char *function, samefold_type type, double x, double given,
                           long double exact)
{
    const double nearest = ref_round(type, (double)exact);
    if (given == nearest || (isnan(given) && isnan(nearest)))
        return;
    const double smallest = type == SAMEFOLD_F32 ? 0x1p-149 : 0x1p-1074;
    const double last_place = fmax(ldexp(2 * unit_roundoff(type), ilogb(nearest)), smallest);
    if (!(fabsl(given - exact) <= 1.5L * last_place))
        test_fail("%s(%a) is %a, not %La", function, x, given, exact);
}

/* Every magnitude, where log is hard; then the range in which exp is finite; then near 1. */
static double sample(test_random *random, samefold_type type, int64_t i)
{
    const double fraction = ldexp((double)test_random_bits(random), -63) - 1;
    const int exponents = type == SAMEFOLD_F32 ? 150 : 1075;
    if (i % 3 == 0)
        return ldexp(fraction, (int)test_random_between(random, -exponents, exponents));
    return i % 3 == 1 ? fraction * 0.75 * exponents : 1 + fraction / 2;
}

static void check_exp_and_log(samefold_type type)
{
    const samefold_array *x = TEST_ARRAY(.type = type, SAMEFOLD_SHAPE(LENGTH));
    const samefold_array *exps = test_fill(test_copy(x), TEST_VARIED, 0);
    const samefold_array *logs = test_copy(exps);
    test_random random = test_random_stream(0);
    test_fill(x, TEST_EXTREMES, 0);
    for (int64_t i = 1000; i < LENGTH; i++)
        ref_set(x, i, ref_real(type, sample(&random, type, i)));

    const char *name = samefold_type_name(type);
    assert_ok(test_compute(SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(x),
        SAMEFOLD_RESULTS(
            SAMEFOLD_RESULT(.value = test_format("%s_exp(x)", name), .output = exps),
            SAMEFOLD_RESULT(.value = test_format("%s_log(x)", name), .output = logs)))));

    const samefold_array *expected_exps = test_copy(exps);
    const samefold_array *expected_logs = test_copy(logs);
    for (int64_t i = 0; i < LENGTH; i++) {
        const double value = ref_get(x, i).real;
        check_rounding("exp", type, value, ref_get(exps, i).real, expl(value));
        check_rounding("log", type, value, ref_get(logs, i).real, logl(value));
        ref_set(expected_exps, i, ref_real(type, ref_exp(type, value)));
        ref_set(expected_logs, i, ref_real(type, ref_log(type, value)));
    }
    assert_same_bits(exps, expected_exps);
    assert_same_bits(logs, expected_logs);
}

static void exp_and_log_in_f32(void **state)
{
    (void)state;
    check_exp_and_log(SAMEFOLD_F32);
}

static void exp_and_log_in_f64(void **state)
{
    (void)state;
    test_require_fp64();
    check_exp_and_log(SAMEFOLD_F64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_in_f32),
        cmocka_unit_test(operators_in_f64),
        cmocka_unit_test(exp_and_log_in_f32),
        cmocka_unit_test(exp_and_log_in_f64),
    };
    return TEST_ON_DEVICES(tests);
}
