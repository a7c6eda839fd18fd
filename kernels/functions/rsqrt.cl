/* rsqrt(x) = 1 / sqrt(x), with neither a root nor a division. Halving and negating x's bits gives a
 * guess, a Newton step makes it good to 9 bits, and each further step triples that.
 *
 * The bound is 1.2 ulp. The worst known errors are:
 *     1.02 for f32_rsqrt(0x1.01c75ap-126)
 *     1.00 for f64_rsqrt(0x1.012cda7608d0ap+10) */

//! needs functions/common.cl
//! template sf_function
//! parameters real:type real_bits:type SF_BITS

/* 1 - x y^2, which is 0 for the right y. */
FUNCTION real THIS(rsqrt_residual)(real x, real y) { return fma(-(x * y), y, (real)1); }

/* y / sqrt(1 - residual), by the first three terms of its series. */
FUNCTION real THIS(rsqrt_step)(real y, real residual)
{
    return fma(y * residual, fma(residual, (real)0.375f, (real)0.5f), y);
}

FUNCTION real THIS(rsqrt)(real x)
{
    /* `origin` scales the guess so that the Newton step needs no factor of 1/2. */
#if SF_BITS == 32
    const real origin = 0x1.16712p+63f;
    const real newton = 0x1.e417d6p+0f;
#else
    const real origin = 0x1.16712p+511;
    const real newton = 0x1.e417d66b687bep+0;
#endif
    const bool is_denormal = THIS(is_below_normal)(x);
    const real a = is_denormal ? x * REAL(power_of_two)(SF_BITS) : x;
    const real guess = REAL(from_bits)(REAL(to_bits)(origin) - (REAL(to_bits)(a) >> 1));
    const real rough = guess * fma(-(a * guess), guess, newton);
    const real residual = THIS(rsqrt_residual)(a, rough);
    real y = THIS(rsqrt_step)(rough, residual);
    if (SF_BITS == 64)
        y = THIS(rsqrt_step)(y, THIS(rsqrt_residual)(a, y));
    y = is_denormal ? y * REAL(power_of_two)(SF_BITS / 2) : y;

    /* The steps fail for zeros and infinity, which flipping the exponent's bits exchanges. */
    const real flipped = REAL(from_bits)(REAL(to_bits)(a) ^ REAL(to_bits)(REAL(highest)()));
    y = fabs(residual) < 0.5f ? y : flipped;
    return a >= 0 ? y : REAL(nan)();
}
