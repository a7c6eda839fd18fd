/* exp, log and sums of squares, from operations that every device rounds alike. Instantiated like
 * types/real.cl. */

#if SF_BITS == 32
#define SF_FRACTION_BITS 23
#define SF_EXPONENT_BIAS 127
#define SF_LOG2_E 0x1.715476p+0f
#define SF_LN2_HIGH 0x1.62e43p-1f
#define SF_LN2_LOW -0x1.05c61p-29f
#define SF_SQRT_HALF 0x1.6a09e6p-1f
#define SF_EXP_LIMIT 110  /* Beyond it, either way, exp overflows or vanishes. */
#define SF_DECAY_LIMIT 80 /* exp of minus this is a normal number, and negligible beside 1. */
/* A minimax fit of (exp(r) - 1 - r) / r^2, highest power first. */
#define SF_EXP_TERMS 0x1.6a2352p-10f, 0x1.123a6cp-7f, 0x1.5558f4p-5f, 0x1.55549p-3f, 0x1.fffffcp-2f
#define SF_LOG_TERMS 4
#define SF_SQUARES_SCALE 0x1p90f
#define SF_SQUARES_FLOOR 0x1p-60f
#define SF_SQUARES_VANISH 0x1p28f /* A smaller square is 0 at the reduced scale. */
#else
#define SF_FRACTION_BITS 52
#define SF_EXPONENT_BIAS 1023
#define SF_LOG2_E 0x1.71547652b82fep+0
#define SF_LN2_HIGH 0x1.62e42fefa39efp-1
#define SF_LN2_LOW 0x1.abc9e3b39803fp-56
#define SF_SQRT_HALF 0x1.6a09e667f3bcdp-1
#define SF_EXP_LIMIT 750
#define SF_DECAY_LIMIT 700
/* Its Taylor series. */
#define SF_EXP_TERMS                                                                               \
    1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,   \
        1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2
#define SF_LOG_TERMS 10
#define SF_SQUARES_SCALE 0x1p600
#define SF_SQUARES_FLOOR 0x1p-600
#define SF_SQUARES_VANISH 0x1p124
#endif

/* 2^exponent, which must be a normal number. */
FUNCTION real REAL(power_of_two)(int exponent)
{
    return REAL(from_bits)((real_bits)(exponent + SF_EXPONENT_BIAS) << SF_FRACTION_BITS);
}

/* Splits exp(x) into 2^k and the factor that it returns, which is near 1. */
FUNCTION real REAL(exp_parts)(real x, int *k)
{
    /* Adding this rounds to an integer, and leaves that integer in the low bits. */
    const real shifter = 3 * REAL(power_of_two)(SF_FRACTION_BITS - 1);
    const real shifted = fma(x, SF_LOG2_E, shifter);
    const real whole = shifted - shifter;
    *k = (int)(REAL(to_bits)(shifted) - REAL(to_bits)(shifter));

    const real r = fma(whole, -(SF_LN2_LOW), fma(whole, -SF_LN2_HIGH, x));
    const real terms[] = {SF_EXP_TERMS, 1, 1};
    real sum = terms[0];
    UNROLL
    for (int i = 1; i < (int)(sizeof terms / sizeof terms[0]); i++)
        sum = fma(sum, r, terms[i]);
    return sum;
}

FUNCTION real REAL(exp)(real x)
{
    int k;
    const real factor = REAL(exp_parts)(fmin(fmax(x, (real)-SF_EXP_LIMIT), (real)SF_EXP_LIMIT), &k);
    /* In two steps, so that only the last can round, overflow or underflow. */
    return x != x ? x : factor * REAL(power_of_two)(k / 2) * REAL(power_of_two)(k - k / 2);
}

/* exp(-min(|x|, SF_DECAY_LIMIT)), where NaN counts as the limit. Cheaper than exp. */
FUNCTION real REAL(decay)(real x)
{
    int k;
    /* A CPU has one instruction for this choice, but not for fmin(). */
    const real distance = fabs(x) < SF_DECAY_LIMIT ? fabs(x) : SF_DECAY_LIMIT;
    const real factor = REAL(exp_parts)(-distance, &k);
    return REAL(from_bits)(REAL(to_bits)(factor) + ((real_bits)k << SF_FRACTION_BITS));
}

FUNCTION real REAL(log)(real x)
{
    if (!(x > 0 && x < INFINITY))
        return x == 0 ? -INFINITY : x > 0 ? x : REAL(nan)();

    /* x = 2^k (1 + f), with 1 + f in [sqrt(1/2), sqrt(2)). */
    const int boost = x < REAL(power_of_two)(1 - SF_EXPONENT_BIAS) ? SF_FRACTION_BITS : 0;
    const real_bits base = REAL(to_bits)(SF_SQRT_HALF);
    const real_bits bits =
        REAL(to_bits)(x * REAL(power_of_two)(boost)) + (REAL(to_bits)((real)1) - base);
    const real k = (real)((int)(bits >> SF_FRACTION_BITS) - SF_EXPONENT_BIAS - boost);
    const real f = REAL(from_bits)((bits & (((real_bits)1 << SF_FRACTION_BITS) - 1)) + base) - 1;

    /* log(1 + f) = 2 atanh(s) = f - s (f - series), where series = 2s^2/3 + 2s^4/5 + ... */
    const real s = f / (2 + f);
    real series = 0;
    UNROLL
    for (int i = SF_LOG_TERMS; i > 0; i--)
        series = (series + (real)2 / (real)(2 * i + 1)) * (s * s);
    return fma(k, SF_LN2_HIGH, f - fma(s, f - series, -k * SF_LN2_LOW));
}

/* A sum of squares at three scales, of which at least one neither overflows nor underflows. */
typedef struct {
    real plain, magnified, reduced;
} REAL(squares);

FUNCTION REAL(squares) REAL(square)(real x)
{
    const real magnified = x * SF_SQUARES_SCALE;
    real reduced = x * (1 / SF_SQUARES_SCALE);
#if SF_VECTOR_LANES > 1
    /* A CPU is slow to underflow, so a square that would round to 0 is made from 0. */
    const real_bits kept = x * x < SF_SQUARES_VANISH ? 0 : ~(real_bits)0;
    reduced = REAL(from_bits)(REAL(to_bits)(reduced) & kept);
#endif
    const REAL(squares) squares = {x * x, magnified * magnified, reduced * reduced};
    return squares;
}

FUNCTION REAL(squares) REAL(squares_add)(REAL(squares) a, REAL(squares) b)
{
    const REAL(squares) sum = {a.plain + b.plain, a.magnified + b.magnified, a.reduced + b.reduced};
    return sum;
}

FUNCTION real REAL(squares_root)(REAL(squares) sum)
{
    const bool huge = sum.plain == INFINITY, tiny = sum.plain < SF_SQUARES_FLOOR;
    const real root = sqrt(huge ? sum.reduced : tiny ? sum.magnified : sum.plain);
    return root * (huge ? SF_SQUARES_SCALE : tiny ? 1 / SF_SQUARES_SCALE : 1);
}

#undef SF_FRACTION_BITS
#undef SF_EXPONENT_BIAS
#undef SF_LOG2_E
#undef SF_LN2_HIGH
#undef SF_LN2_LOW
#undef SF_SQRT_HALF
#undef SF_EXP_LIMIT
#undef SF_DECAY_LIMIT
#undef SF_EXP_TERMS
#undef SF_LOG_TERMS
#undef SF_SQUARES_SCALE
#undef SF_SQUARES_FLOOR
#undef SF_SQUARES_VANISH
