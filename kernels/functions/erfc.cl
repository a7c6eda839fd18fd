/* erfc(a) = exp(-a^2) (1 + P) / (1 + 2a) for a >= 0, and erfc(-a) = 2 - erfc(a). P stays below 0.3,
 * which damps its errors. It is a polynomial in q = a / (a + pivot), after Shepherd and
 * Laframboise's change of variable.
 *
 * The bound is 2.2 ulp. The worst known errors are:
 *     2.01 for f32_erfc(0x1.b2925ap+2)
 *     1.85 for f64_erfc(0x1.f3396c6b6afcdp-2) */

//! needs functions/expm1.cl
//! template sf_function
//! parameters real:type real_bits:type SF_BITS

FUNCTION real THIS(erfc)(real x)
{
    /* The result rounds to 0 at `limit`. */
#if SF_BITS == 32
    const real pivot = 0x1p+1f;
    const real terms[] = {0x1.3a00ecp-5f,  -0x1.8c480ap-3f, -0x1.c8f176p-3f, 0x1.164a06p-2f,
                          0x1.aa5752p-2f,  -0x1.dc9006p-2f, -0x1.44e10cp-1f, 0x1.a132fap+0f,
                          -0x1.7a9db8p+0f, 0x1.1ba03ap-1f};
    const real limit = 0x1.6p+3f;
#else
    const real pivot = 0x1.8p+1;
    const real terms[] = {
        -0x1.0901c3f28dcf2p-7, -0x1.6a40966f268c6p-6, -0x1.8a387cea24884p-10, 0x1.6075445535492p-5,
        0x1.a37a99e9e98edp-6,  -0x1.9ba553da74f5cp-5, -0x1.bc4254d068321p-5,  0x1.9f2f631445653p-5,
        0x1.6960f307c65a8p-4,  -0x1.cbd6ef198818bp-5, -0x1.17b589d856666p-3,  0x1.6ac329593100ep-4,
        0x1.b202ede4dbf3p-3,   -0x1.b58ad212fcdebp-3, -0x1.2b7898bd40a6p-2,   0x1.426c151f3d76dp-1,
        0x1.238721784595bp-7,  -0x1.86984b2e15af5p+0, 0x1.79703b4381fdcp+1,   -0x1.b0fdddbee470ep+1,
        0x1.5d40a2324c5aep+1,  -0x1.8df4cdbd61a94p+0, 0x1.03148b5f9261dp-1};
    const real limit = 0x1.cp+4;
#endif
    const real a = THIS(at_most)(fabs(x), limit), square = a * a;
    /* One inverse gives those of both. */
    const real shifted = a + pivot, divisor = fma(a, (real)2, (real)1);
    const real both = THIS(inverse)(shifted * divisor), inverse = both * shifted;
    const real q = a * (both * divisor), p = q * SF_POLYNOMIAL(terms, q - 0.5f);

    /* exp(-a^2) (1 + p) = 2^k (1 + excess). */
    int k;
    const THIS(pair) e = THIS(expm1_parts)(-square, fma(-a, a, square), &k);
    const real excess = (e.high + p) + fma(e.high + e.low, p, e.low);

    const real rough = fma(excess, inverse, inverse);
    const real remainder = (fma(-2 * a, rough, (real)1) + excess) - rough;
    const real tail = THIS(scale)(fma(remainder, inverse, rough), k);
    return x < 0 ? 2 - tail : tail;
}
