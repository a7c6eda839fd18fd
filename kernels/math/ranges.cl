/* Arithmetic whose intermediate results would leave the type's range. Instantiated like
 * types/real.cl. */

/* ---- Numbers with their exponents held apart ---- */

/* Writes x as m * 2^exponent, exactly, and returns m. That is from 1 to 4 in magnitude for a normal
 * x, and below 1 for a denormal. Zeros, infinities and NaNs are their own m. */
FUNCTION real REAL(split)(real x, int *exponent)
{
    const int field = (int)(REAL(to_bits)(x) >> SF_FRACTION_BITS) & (2 * SF_EXPONENT_BIAS + 1);
    *exponent = i32_min(field, 2 * SF_EXPONENT_BIAS - 1) - SF_EXPONENT_BIAS;
    return x * REAL(power_of_two)(-*exponent);
}

/* The power of two, 2^-exponent, that brings a normal x to between 1 and 16 in magnitude. It takes
 * one instruction, since its exponent is the complement of x's but for the last two bits. */
FUNCTION real REAL(rough_inverse)(real x, int *exponent)
{
    const real_bits leading = (real_bits)(2 * SF_EXPONENT_BIAS - 2) << SF_FRACTION_BITS;
    const real_bits inverse = (~REAL(to_bits)(x) & leading) | (real_bits)2 << SF_FRACTION_BITS;
    *exponent = SF_EXPONENT_BIAS - (int)(inverse >> SF_FRACTION_BITS);
    return REAL(from_bits)(inverse);
}

/* Undoes split(), for any exponent. Only the last of the two steps can round. */
FUNCTION real REAL(unsplit)(real m, int exponent)
{
    const int limit = 2 * (SF_EXPONENT_BIAS - 1), k = i32_min(i32_max(exponent, -limit), limit);
    return m * REAL(power_of_two)(k >> 1) * REAL(power_of_two)(k - (k >> 1));
}

/* As split(), for x * 2^*exponent. An exponent beyond 2^29 overflows or underflows the number, as
 * in any floating type, so the sum of two always fits. The exponent of a zero or an infinity is
 * arbitrary, and changes nothing. */
FUNCTION real REAL(split_again)(real x, int *exponent)
{
    int shift;
    const real m = REAL(split)(x, &shift);
    const int whole = *exponent + shift;
    const bool inside = (u32)whole + (1u << 29) <= 1u << 30;
    *exponent = inside ? whole : 0;
    return inside || m + m == m ? m : m * (whole > 0 ? INFINITY : 0);
}

/* ---- Sums of squares ---- */

/* Scaled up or down by this, any number's square can be summed without leaving the range. */
FUNCTION real REAL(squares_scale)(void) { return REAL(power_of_two)(SF_BITS == 32 ? 90 : 600); }

/* A smaller sum of squares may have lost terms to underflow. */
FUNCTION real REAL(squares_floor)(void) { return REAL(power_of_two)(SF_BITS == 32 ? -60 : -600); }

/* The terms of a smaller one are, at the reduced scale, below half of the least denormal. */
FUNCTION real REAL(squares_negligible)(void)
{
    return REAL(power_of_two)(SF_BITS == 32 ? 28 : 123);
}

/* x at the reduced scale. A CPU is slow to underflow, so there it is 0 wherever |x| is below
 * `negligible`, which the caller chooses so that no bit of its sum changes. */
FUNCTION real REAL(reduced)(real x, real negligible)
{
#if SF_VECTOR_LENGTH > 1
    x = REAL(from_bits)(REAL(to_bits)(x) & (fabs(x) < negligible ? 0 : ~(real_bits)0));
#endif
    return x * (1 / REAL(squares_scale)());
}

/* A sum of squares at three scales, of which at least one neither overflows nor underflows. */
typedef struct {
    real plain, magnified, reduced;
} REAL(squares);

FUNCTION REAL(squares) REAL(square)(real x)
{
    const real magnified = x * REAL(squares_scale)();
    /* Below this, the reduced square rounds to 0. */
    const real reduced = REAL(reduced)(x, REAL(power_of_two)(SF_BITS == 32 ? 14 : 62));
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
    const bool huge = sum.plain == INFINITY, tiny = sum.plain < REAL(squares_floor)();
    const real root = sqrt(huge ? sum.reduced : tiny ? sum.magnified : sum.plain);
    return root * (huge ? REAL(squares_scale)() : tiny ? 1 / REAL(squares_scale)() : 1);
}
