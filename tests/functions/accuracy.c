/* The functions against MPFR, which follows C99 in every special case. */
#include <math.h>
#include <mpfr.h>

#include "reference/values.h"
#include "samples.h"

enum { EXACT_DIGITS = 80 };

/* mpfr_rec_sqrt() gives -0 a positive result, where IEEE 754 and the vendors give a negative. */
static int inverse_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_sqrt(result, x, rounding);
    return mpfr_ui_div(result, 1, result, rounding);
}

static int (*const references[POW])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
    [EXP2] = mpfr_exp2,     [EXPM1] = mpfr_expm1, [LOG2] = mpfr_log2, [LOG1P] = mpfr_log1p,
    [RSQRT] = inverse_root, [TANH] = mpfr_tanh,   [ERF] = mpfr_erf,   [ERFC] = mpfr_erfc,
    [SIN] = mpfr_sin,       [COS] = mpfr_cos,
};

/* In ulp. It is infinite for a wrong sign, even a zero's, and for a wrong infinity or NaN. */
static double error_of(samefold_type type, double given, mpfr_srcptr exact)
{
    const bool is_f32 = type == SAMEFOLD_F32;
    const double nearest = is_f32 ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
    if (isnan(given) || isnan(nearest))
        return isnan(given) && isnan(nearest) ? 0 : INFINITY;
    if (!signbit(given) != !signbit(nearest))
        return INFINITY;
    if (isinf(nearest) || mpfr_zero_p(exact))
        return given == nearest ? 0 : INFINITY;

    const long last_place = mpfr_get_exp(exact) - (is_f32 ? 24 : 53);
    MPFR_DECL_INIT(error, EXACT_DIGITS);
    mpfr_sub_d(error, exact, given, MPFR_RNDN);
    mpfr_div_2si(error, error, sf_max(last_place, is_f32 ? -149 : -1074), MPFR_RNDN);
    return fabs(mpfr_get_d(error, MPFR_RNDN));
}

static void check_sample(const samples *computed, function_id id, int64_t i)
{
    const samefold_type type = computed->x->type;
    const double x = ref_get(id == POW ? computed->base : computed->x, i).real;
    const double y = ref_get(computed->exponent, i).real;
    const double given = ref_get(computed->results[id], i).real;
    MPFR_DECL_INIT(first, EXACT_DIGITS);
    MPFR_DECL_INIT(second, EXACT_DIGITS);
    MPFR_DECL_INIT(exact, EXACT_DIGITS);
    mpfr_set_d(first, x, MPFR_RNDN);
    mpfr_set_d(second, y, MPFR_RNDN);
    const bool was_rounded = id == POW ? mpfr_pow(exact, first, second, MPFR_RNDN)
                                       : references[id](exact, first, MPFR_RNDN);

    const double approximate = mpfr_get_d(exact, MPFR_RNDN);
    const bool must_be_exact = (id == EXP2 || id == LOG2 || id == POW) && !was_rounded &&
                               mpfr_cmp_d(exact, ref_round(type, approximate)) == 0;
    const double error = error_of(type, given, exact);
    if (error > (must_be_exact ? 0 : catalogue[id].bound))
        test_fail("%s_%s(%a%s) is %a, not %a: %.3f ulp", samefold_type_name(type),
                  catalogue[id].name, x, id == POW ? test_format(", %a", y) : "", given,
                  approximate, error);
}

static void check_bounds(samefold_type type)
{
    for (int round = 0; round <= test_effort(); round++) {
        const size_t mark = test_mark();
        const samples computed = compute_samples(
            type, round == 0 ? RECORDED_STREAM : test_random_stream((uint64_t)round));
        for (function_id id = 0; id < FUNCTION_COUNT; id++)
            for (int64_t i = 0; i < SAMPLE_COUNT; i++)
                check_sample(&computed, id, i);
        test_release_to(mark);
    }
    mpfr_free_cache();
}

static void f32_results_are_within_their_bounds(void **state)
{
    (void)state;
    check_bounds(SAMEFOLD_F32);
}

static void f64_results_are_within_their_bounds(void **state)
{
    (void)state;
    test_require_fp64();
    check_bounds(SAMEFOLD_F64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f32_results_are_within_their_bounds),
        cmocka_unit_test(f64_results_are_within_their_bounds),
    };
    return TEST_ON_DEVICES(tests);
}
