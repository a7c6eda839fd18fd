/* What the functions in this folder share. Each file is a template for one precision, which
 * core/source/functions.c instantiates only if the caller's text names one of its functions. All
 * have one prefix, so THIS() reaches from one into another.
 *
 * derive.py writes the constants that stand under `#if SF_BITS == 32` and its `#else`. Errors are
 * in ulp, units in the last place of the exact result, and tests/functions/ enforces their bounds.
 */

//! template sf_function
//! parameters real:type real_bits:type SF_BITS

/* A number with twice the precision, as a sum that is not carried out. */
typedef struct {
    real high, low;
} THIS(pair);

FUNCTION THIS(pair) THIS(ln2)(void)
{
#if SF_BITS == 32
    const THIS(pair) ln2 = {0x1.62e43p-1f, -0x1.05c61p-29f};
#else
    const THIS(pair) ln2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
#endif
    return ln2;
}

FUNCTION THIS(pair) THIS(log2_e)(void)
{
#if SF_BITS == 32
    const THIS(pair) log2_e = {0x1.715476p+0f, 0x1.4ae0cp-26f};
#else
    const THIS(pair) log2_e = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
#endif
    return log2_e;
}

/* `terms` is an array of up to 24 coefficients, the highest power's first. */
#define SF_POLYNOMIAL(terms, x) THIS(horner)(terms, (int)(sizeof terms / sizeof(real)), x)
FUNCTION real THIS(horner)(const real *terms, int count, real x)
{
    real sum = terms[0];
    /* Clang would unroll a loop up to `count` before it knew that number, and only partly. */
    UNROLL
    for (int i = 1; i < 24; i++)
        if (i < count)
            sum = fma(sum, x, terms[i]);
    return sum;
}

/* The lesser of the two, or NaN if x is. */
FUNCTION real THIS(at_most)(real x, real limit) { return -REAL(higher)(-limit, -x); }

/* The integer nearest to x * factor, which must be below 2^22 (f32) or 2^51 (f64) in magnitude.
 * Its low 32 bits go to `k`. */
FUNCTION real THIS(nearest)(real x, real factor, int *k)
{
    const real shifter = 3 * REAL(power_of_two)(SF_FRACTION_BITS - 1);
    const real shifted = fma(x, factor, shifter);
    *k = (int)(REAL(to_bits)(shifted) - REAL(to_bits)(shifter));
    return shifted - shifter;
}

/* x * 2^k, for k within twice the normal range. Only the last step can round. */
FUNCTION real THIS(scale)(real x, int k)
{
    return x * REAL(power_of_two)(k >> 1) * REAL(power_of_two)(k - (k >> 1));
}

/* 1 / x, almost correctly rounded, for x from 1 to 2^100. Unlike a GPU's division it has no
 * branch. Negating x's bits gives a guess within 1/16, and each step cubes the error. */
FUNCTION real THIS(inverse)(real x)
{
    real y =
        REAL(from_bits)(REAL(to_bits)((real)1) + REAL(to_bits)((real)0.9375f) - REAL(to_bits)(x));
    UNROLL
    for (int step = 0; step < (SF_BITS == 32 ? 2 : 3); step++) {
        const real residual = fma(-x, y, (real)1);
        y = fma(y, fma(residual, residual, residual), y);
    }
    return y;
}

/* x, negated if the sign bit of `other` is set. */
FUNCTION real THIS(times_sign)(real x, real other)
{
    const real_bits sign = (real_bits)1 << (SF_BITS - 1);
    return REAL(from_bits)(REAL(to_bits)(x) ^ (REAL(to_bits)(other) & sign));
}

FUNCTION bool THIS(is_below_normal)(real x) { return x < REAL(power_of_two)(1 - SF_EXPONENT_BIAS); }

/* REAL(log_parts), for a denormal x too. */
FUNCTION real THIS(log_parts)(real x, real *k)
{
    const bool is_denormal = THIS(is_below_normal)(x);
    int exponent;
    const real f = REAL(log_parts)(is_denormal ? x * REAL(power_of_two)(SF_BITS) : x, &exponent);
    *k = (real)(is_denormal ? exponent - SF_BITS : exponent);
    return f;
}
