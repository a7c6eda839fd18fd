/* expm1(x) = (2^k - 1) + 2^k expm1(r), with x = k ln 2 + r and a polynomial for expm1(r). The
 * largest terms are added first, since their sum is exact where they cancel.
 *
 * The bound is 1.4 ulp. The worst known errors are:
 *     1.22 for f32_expm1(-0x1.632cb6p-2)
 *     1.23 for f64_expm1(-0x1.685f4969354b1p-2) */

//! needs functions/common.cl
//! template sf_function
//! parameters real:type real_bits:type SF_BITS

/* Writes exp(x + extra) as 2^k (1 + high + low), where `extra` is below x's last place. `high` is
 * exact, and at most about ln(2) / 2 in magnitude. */
FUNCTION THIS(pair) THIS(expm1_parts)(real x, real extra, int *k)
{
    /* (expm1(r) - r) / r^2. */
#if SF_BITS == 32
    const real terms[] = {0x1.6b71a6p-10f, 0x1.1227c2p-7f, 0x1.555718p-5f, 0x1.5554bp-3f,
                          0x1.fffffep-2f};
#else
    const real terms[] = {0x1.1f1a5d6300c03p-29,
                          0x1.af5f7212b6dfep-26,
                          0x1.27e513343c38bp-22,
                          0x1.71ddf7eebb5dep-19,
                          0x1.a01a018e0b821p-16,
                          0x1.a01a01b00d17bp-13,
                          0x1.6c16c16c1ab0ep-10,
                          0x1.111111110f647p-7,
                          0x1.555555555554dp-5,
                          0x1.5555555555559p-3,
                          0x1p-1};
#endif
    const real whole = THIS(nearest)(x, THIS(log2_e)().high, k);
    const real high = fma(whole, -THIS(ln2)().high, x), low = fma(whole, -THIS(ln2)().low, extra);
    const real r = high + low;
    const THIS(pair) parts = {high, fma(r * r, SF_POLYNOMIAL(terms, r), low)};
    return parts;
}

FUNCTION real THIS(expm1)(real x)
{
    /* The result rounds to -1 at the first of these, and overflows at the second. */
    const real lowest = -40, highest = SF_BITS == 32 ? 89 : 710;
    int k;
    const THIS(pair) parts = THIS(expm1_parts)(fmin(fmax(x, lowest), highest), 0, &k);
    /* Everything is halved, since 2^k can overflow where the result does not. */
    const real power = REAL(power_of_two)(k - 1);
    const real halved = fma(power, parts.low, fma(power, parts.high, power - 0.5f));
    return fabs(x) > REAL(power_of_two)(-SF_BITS) ? 2 * halved : x;
}
