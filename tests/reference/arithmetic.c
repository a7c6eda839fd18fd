#include "reference/arithmetic.h"

#include <float.h>
#include <math.h>

ref_value ref_add(ref_value a, ref_value b)
{
    if (ref_kind_of(a.type) < REF_REAL)
        return ref_integer(a.type, (int64_t)(a.integer + b.integer));
    return ref_complex(a.type, a.real + b.real, a.imaginary + b.imaginary);
}

ref_value ref_multiply(ref_value a, ref_value b)
{
    const samefold_type type = a.type;
    if (ref_kind_of(type) < REF_REAL)
        return ref_integer(type, (int64_t)(a.integer * b.integer));
    if (ref_kind_of(type) == REF_REAL)
        return ref_real(type, a.real * b.real);
    return ref_complex(
        type, ref_round(type, a.real * b.real) - ref_round(type, a.imaginary * b.imaginary),
        ref_round(type, a.real * b.imaginary) + ref_round(type, a.imaginary * b.real));
}

bool ref_less(ref_value a, ref_value b)
{
    if (ref_kind_of(a.type) == REF_REAL)
        return a.real < b.real;
    return ref_is_signed(a.type) ? (int64_t)a.integer < (int64_t)b.integer : a.integer < b.integer;
}

double ref_fma(samefold_type type, double a, double b, double c)
{
    return type == SAMEFOLD_F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

/* ---- exp and log ----------------------------------------------------------------------------- */

typedef struct constants {
    double log2_e;
    double ln2_high;
    double ln2_low;
    double root_half;
    double exp_limit;
    double decay_limit;
    int log_terms;
    int exp_degree;
    double exp_coefficients[14]; /* From r^0 up. */
} constants;

static const constants for_f32 = {
    .log2_e = 0x1.715476p+0,
    .ln2_high = 0x1.62e43p-1,
    .ln2_low = -0x1.05c61p-29,
    .root_half = 0x1.6a09e6p-1,
    .exp_limit = 110,
    .decay_limit = 88,
    .log_terms = 4,
    .exp_degree = 6,
    .exp_coefficients = {1, 1, 0x1.fffffcp-2, 0x1.55549p-3, 0x1.5558f4p-5, 0x1.123a6cp-7,
                         0x1.6a2352p-10},
};

static const constants short_for_f32 = {
    .log2_e = 0x1.715476p+0,
    .ln2_high = 0x1.62e43p-1,
    .exp_limit = 110,
    .exp_degree = 5,
    .exp_coefficients = {1, 0x1.fffff6p-1, 0x1.fffdc4p-2, 0x1.555a7ap-3, 0x1.573ab4p-5,
                         0x1.0fa33ap-7},
};

static const constants for_f64 = {
    .log2_e = 0x1.71547652b82fep+0,
    .ln2_high = 0x1.62e42fefa39efp-1,
    .ln2_low = 0x1.abc9e3b39803fp-56,
    .root_half = 0x1.6a09e667f3bcdp-1,
    .exp_limit = 750,
    .decay_limit = 709,
    .log_terms = 10,
    .exp_degree = 13,
    .exp_coefficients = {1, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040,
                         1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600,
                         1.0 / 6227020800},
};

static const constants *constants_of(samefold_type type)
{
    return type == SAMEFOLD_F32 ? &for_f32 : &for_f64;
}

/* The integer nearest to the exact product. */
static double nearest_integer(samefold_type type, double a, double b)
{
    const double no_fraction = type == SAMEFOLD_F32 ? 0x3p22 : 0x3p51;
    return ref_fma(type, a, b, no_fraction) - no_fraction;
}

static double exponential(samefold_type type, const constants *c, double x)
{
    if (isnan(x))
        return NAN;
    x = fmin(fmax(x, -c->exp_limit), c->exp_limit);
    const double k = nearest_integer(type, x, c->log2_e);
    const double r = ref_fma(type, -k, c->ln2_low, ref_fma(type, -k, c->ln2_high, x));
    double polynomial = 0;
    for (int power = c->exp_degree; power >= 0; power--)
        polynomial = ref_fma(type, polynomial, r, c->exp_coefficients[power]);
    return ref_round(type, ldexp(polynomial, (int)k));
}

double ref_exp(samefold_type type, double x)
{
    return exponential(type, constants_of(type), x);
}

double ref_decay(samefold_type type, double x, bool is_short)
{
    const constants *c = constants_of(type);
    x = -fmin(fabs(x), c->decay_limit);
    const int least_exponent = (type == SAMEFOLD_F32 ? FLT_MIN_EXP : DBL_MIN_EXP) - 1;
    if (nearest_integer(type, x, c->log2_e) < least_exponent)
        return 0;
    return exponential(type, is_short ? &short_for_f32 : c, x);
}

/* log(x + lost), where `lost` is less than x's last place. */
static double corrected_log(samefold_type type, double x, double lost)
{
    const constants *c = constants_of(type);
    int k = 0;
    double m = frexp(x, &k);
    if (m < c->root_half) {
        m *= 2;
        k--;
    }
    const double f = ref_round(type, m - 1 + ldexp(lost, -k));
    const double s = ref_round(type, f / ref_round(type, 2 + f));
    const double s2 = ref_round(type, s * s);
    double series = 0;
    for (int i = c->log_terms; i > 0; i--)
        series = ref_round(type, ref_round(type, series + ref_round(type, 2.0 / (2 * i + 1))) * s2);
    const double small =
        ref_fma(type, s, ref_round(type, f - series), ref_round(type, -k * c->ln2_low));
    return ref_fma(type, k, c->ln2_high, ref_round(type, f - small));
}

double ref_log(samefold_type type, double x)
{
    if (isnan(x) || x < 0)
        return NAN;
    if (x == 0 || isinf(x))
        return x == 0 ? -INFINITY : INFINITY;
    return corrected_log(type, x, 0);
}

double ref_log_of_one_plus(samefold_type type, double x)
{
    const double sum = ref_round(type, 1 + x);
    return corrected_log(type, sum, ref_round(type, x - ref_round(type, sum - 1)));
}
