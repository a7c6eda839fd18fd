/* pow(x, y) = exp2(y log2 |x|), with C99's signs and special cases. The product's error is
 * magnified by up to the largest exponent, so it is computed in pairs.
 *
 * The bound is 1 ulp. The worst known errors are:
 *     0.79 for f32_pow(0x1.69d3dcp-1, 0x1.f8e032p+7)
 *     0.83 for f64_pow(0x1.6d77cb1d88c8dp-1, 0x1.06a5452d0e053p+11) */

//! needs functions/exp2.cl
//! template sf_function
//! parameters real:type real_bits:type SF_BITS

FUNCTION THIS(pair) THIS(pair_of)(real high, real low)
{
    const THIS(pair) both = {high, low};
    return both;
}

/* `large` must be 0, or no smaller than `small` in magnitude. */
FUNCTION THIS(pair) THIS(pair_add)(THIS(pair) large, THIS(pair) small)
{
    const real sum = large.high + small.high;
    return THIS(pair_of)(sum, (large.high - sum + small.high) + (large.low + small.low));
}

FUNCTION THIS(pair) THIS(pair_multiply)(THIS(pair) a, THIS(pair) b)
{
    const real product = a.high * b.high;
    const real lost = fma(a.high, b.high, -product);
    return THIS(pair_of)(product, fma(a.high, b.low, fma(a.low, b.high, lost)));
}

/* For a finite, positive x = 2^k (1 + f). With s = f / (2 + f), log(1 + f) = 2 atanh(s), so
 *
 *     log2(x) = k + 2s (log2(e) + s^2 (log2(e) / 3 + s^2 P(s^2))) */
FUNCTION THIS(pair) THIS(precise_log2)(real x)
{
#if SF_BITS == 32
    const THIS(pair) third = {0x1.ec709ep-2f, -0x1.e2fe02p-29f};
    const real terms[] = {0x1.59ed6ap-3f, 0x1.a5bbfep-3f, 0x1.27770ep-2f};
#else
    const THIS(pair) third = {0x1.ec709dc3a03fdp-2, 0x1.d27f05548af0cp-56};
    const real terms[] = {0x1.61e4293f725e5p-4, 0x1.58fe584759671p-4, 0x1.8a09a43e02696p-4,
                          0x1.c68ee9dfeeeedp-4, 0x1.0c9a853a10034p-3, 0x1.484b13d6ae8bcp-3,
                          0x1.a61762a7aedcbp-3, 0x1.2776c50ef9bfcp-2};
#endif
    real k;
    const real f = THIS(log_parts)(x, &k);
    const real inverse = THIS(inverse)(2 + f), quotient = f * inverse;
    const real remainder = fma(-quotient, f, fma(quotient, (real)-2, f));
    const THIS(pair) s = {quotient, remainder * inverse}, square = THIS(pair_multiply)(s, s);

    const real slope = SF_POLYNOMIAL(terms, square.high);
    THIS(pair) sum = THIS(pair_add)(third, THIS(pair_of)(square.high * slope, square.low * slope));
    sum = THIS(pair_add)(THIS(log2_e)(), THIS(pair_multiply)(square, sum));
    sum = THIS(pair_multiply)(THIS(pair_of)(2 * s.high, 2 * s.low), sum);
    return THIS(pair_add)(THIS(pair_of)(k, 0), sum);
}

/* Its error before the last rounding is so small that a power that the type can hold is exact. */
FUNCTION real THIS(precise_exp2)(THIS(pair) x)
{
    const THIS(pair) ln2 = THIS(ln2)();
    int k;
    const real r = THIS(exp2_parts)(x.high, &k);
    const real line = fma(r, ln2.high, (real)1);
    const real rest = fma(r, fma(r, THIS(exp2_curve)(r), ln2.low), fma(r, ln2.high, 1 - line));
    /* Beyond the limit, the low part can be huge or NaN. */
    const real nudge = fabs(x.high) < THIS(exp2_limit)() ? x.low * ln2.high : 0;
    return THIS(scale)(line + fma(line + rest, nudge, rest), k);
}

/* Infinity counts. trunc() would be a call on a CPU, and keep a loop from being vectorised. */
FUNCTION bool THIS(is_whole)(real x)
{
    const real shifter = REAL(power_of_two)(SF_FRACTION_BITS);
    return (fabs(x) >= shifter) | (fabs(x) + shifter - shifter == fabs(x));
}

FUNCTION real THIS(pow)(real x, real y)
{
    const real base = fabs(x);
    THIS(pair) logarithm = THIS(precise_log2)(base);
    logarithm.high = base == 0 ? -INFINITY : base < INFINITY ? logarithm.high : base;
    const real power = THIS(precise_exp2)(THIS(pair_multiply)(logarithm, THIS(pair_of)(y, 0)));

    const bool is_whole = THIS(is_whole)(y), is_odd = is_whole & !THIS(is_whole)(y * 0.5f);
    const bool is_one = (y == 0) | (x == 1) | ((x == -1) & is_whole);
    const bool is_complex = (x < 0) & (base < INFINITY) & !is_whole;
    const real magnitude = is_one ? 1 : is_complex ? REAL(nan)() : power;
    return is_odd ? THIS(times_sign)(magnitude, x) : magnitude;
}
