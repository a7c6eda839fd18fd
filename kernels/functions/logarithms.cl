/* log2 and log1p. Each writes its number as 2^k (1 + f), with 1 + f from sqrt(1/2) to sqrt(2), and
 * takes log(1 + f) from a polynomial. log2 is exact for powers of two.
 *
 * The bound is 1.2 ulp. The worst known errors are:
 *     1.05 for f32_log2(0x1.65bd8ap+0)
 *     0.99 for f64_log2(0x1.61bff8339ee5bp-1)
 *     0.97 for f32_log1p(0x1.a8786ep-2)
 *     0.93 for f64_log1p(0x1.ad71a0fe7ff59p-2) */

//! needs functions/common.cl
//! template sf_function
//! parameters real:type real_bits:type SF_BITS

/* (log(1 + f) - f) / f^2. */
FUNCTION real THIS(log_curve)(real f)
{
#if SF_BITS == 32
    const real terms[] = {-0x1.382fd6p-4f, 0x1.085a9ep-3f,  -0x1.0f40fap-3f,
                          0x1.226eep-3f,   -0x1.5425bcp-3f, 0x1.99a412p-3f,
                          -0x1.000432p-2f, 0x1.55555p-2f,   -0x1.fffff8p-2f};
#else
    const real terms[] = {-0x1.92421b2dbe592p-6, 0x1.d612000323085p-5,  -0x1.01743e9d8d49bp-4,
                          0x1.baa3f1129bd4ep-5,  -0x1.b3ce4b84faffep-5, 0x1.dcafb9fa5f4dp-5,
                          -0x1.00dd7e6fd675bp-4, 0x1.116a5d14dfe11p-4,  -0x1.2487f0702a79p-4,
                          0x1.3b0d52d613ee7p-4,  -0x1.55558a652381ap-4, 0x1.745d5be66e33ep-4,
                          -0x1.999999f7c5f8dp-4, 0x1.c71c700e5be1p-4,   -0x1.fffffff6e6f4dp-4,
                          0x1.24924927b466ep-3,  -0x1.5555555566f74p-3, 0x1.9999999993f1bp-3,
                          -0x1.ffffffffffebdp-3, 0x1.5555555555572p-2,  -0x1p-1};
#endif
    return SF_POLYNOMIAL(terms, f);
}

/* A logarithm is -infinity at its pole, and NaN below that. */
FUNCTION real THIS(log_or_special)(real logarithm, real x, real pole)
{
    const real special = x == pole ? -INFINITY : REAL(nan)();
    return x > pole ? logarithm : special;
}

FUNCTION real THIS(log2)(real x)
{
    const THIS(pair) log2_e = THIS(log2_e)();
    real k;
    const real f = THIS(log_parts)(x, &k);
    const real rest = f * fma(f * THIS(log_curve)(f), log2_e.high, log2_e.low);
    const real ordinary = k + fma(f, log2_e.high, rest);
    return THIS(log_or_special)(x < INFINITY ? ordinary : x, x, 0);
}

FUNCTION real THIS(log1p)(real x)
{
    /* 1 + x is rounded, so it gives only k. Then f + lost = x / 2^k + (1 / 2^k - 1). */
    int k;
    REAL(log_parts)(1 + x, &k);
    const real scaled = REAL(from_bits)(REAL(to_bits)(x) - ((real_bits)k << SF_FRACTION_BITS));
    const real offset = REAL(power_of_two)(-i32_min(k, SF_BITS)) - 1;
    const real f = scaled + offset, lost = scaled - (f - offset);

    const real rest = fma(f * f, THIS(log_curve)(f), fma((real)k, THIS(ln2)().low, lost));
    const real ordinary = fma((real)k, THIS(ln2)().high, f + rest);
    return THIS(log_or_special)((x < INFINITY) & (x != 0) ? ordinary : x, x, -1);
}
