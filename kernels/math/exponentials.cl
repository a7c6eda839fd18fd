/* exp and log, from operations that every device rounds alike. Instantiated like types/real.cl. */

#if SF_BITS == 32
#define SF_LOG2_E 0x1.715476p+0f
#define SF_LN2_HIGH 0x1.62e43p-1f
#define SF_LN2_LOW (-0x1.05c61p-29f)
#define SF_SQRT_HALF 0x1.6a09e6p-1f
#define SF_EXP_LIMIT 110  /* Beyond it, either way, exp overflows or vanishes. */
#define SF_DECAY_LIMIT 88 /* exp of minus this has the exponent of a denormal. */
/* A minimax fit of (exp(r) - 1 - r) / r^2, highest power first. */
#define SF_EXP_TERMS 0x1.6a2352p-10f, 0x1.123a6cp-7f, 0x1.5558f4p-5f, 0x1.55549p-3f, 0x1.fffffcp-2f
#define SF_LOG_TERMS 4
#else
#define SF_LOG2_E 0x1.71547652b82fep+0
#define SF_LN2_HIGH 0x1.62e42fefa39efp-1
#define SF_LN2_LOW 0x1.abc9e3b39803fp-56
#define SF_SQRT_HALF 0x1.6a09e667f3bcdp-1
#define SF_EXP_LIMIT 750
#define SF_DECAY_LIMIT 709
/* Its Taylor series. */
#define SF_EXP_TERMS                                                                               \
    1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,   \
        1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2
#define SF_LOG_TERMS 10
#endif

/* A minimax fit of (exp(r) - 1) / r for f32, with one term fewer. */
#define SF_SHORT_EXP_TERMS                                                                         \
    0x1.0fa33ap-7f, 0x1.573ab4p-5f, 0x1.555a7ap-3f, 0x1.fffdc4p-2f, 0x1.fffff6p-1f

FUNCTION real REAL(horner)(const real *terms, int count, real x)
{
    real sum = terms[0];
    UNROLL
    for (int i = 1; i < count; i++)
        sum = fma(sum, x, terms[i]);
    return sum;
}

/* exp(x - k ln 2), where k is `whole` * `unit` and makes that at most ln(2) / 2 in magnitude. The
 * short form, which only f32 has, saves two steps and errs by a few more ulp. */
FUNCTION real REAL(exp_of_rest)(real x, real whole, real unit, bool is_short)
{
    const real terms[] = {SF_EXP_TERMS, 1, 1}, short_terms[] = {SF_SHORT_EXP_TERMS, 1};
    real r = fma(whole, -SF_LN2_HIGH * unit, x);
    if (is_short && SF_BITS == 32)
        return REAL(horner)(short_terms, sizeof short_terms / sizeof(real), r);
    r = fma(whole, -SF_LN2_LOW * unit, r);
    return REAL(horner)(terms, sizeof terms / sizeof(real), r);
}

/* Splits exp(x) into 2^k and the factor that it returns, which is near 1. */
FUNCTION real REAL(exp_parts)(real x, int *k, bool is_short)
{
    /* Adding this rounds to an integer, and leaves it in the low bits, with two biases. exp() adds
     * those back to k, so the compiler drops both steps. */
    const real shifter = 3 * REAL(power_of_two)(SF_FRACTION_BITS - 1) + 2 * SF_EXPONENT_BIAS;
    const real shifted = fma(x, SF_LOG2_E, shifter);
    const real whole = shifted - shifter;
    *k = (int)(REAL(to_bits)(shifted) - REAL(to_bits)(shifter));
    return REAL(exp_of_rest)(x, whole, 1, is_short);
}

FUNCTION real REAL(exp)(real x)
{
    int k;
    /* Each form of the clamp keeps a NaN, and is the shortest where it is used. */
#if SF_PTX >= 86 && SF_BITS == 32
    asm("min.NaN.xorsign.abs.f32 %0, %0, %1;" : "+f"(x) : "f"((f32)SF_EXP_LIMIT));
#elif SF_PTX >= 80 && SF_BITS == 32
    x = REAL(min)(REAL(max)(x, -SF_EXP_LIMIT), SF_EXP_LIMIT);
#else
    x = x < -SF_EXP_LIMIT ? -SF_EXP_LIMIT : x;
    x = x > SF_EXP_LIMIT ? SF_EXP_LIMIT : x;
#endif
    const real factor = REAL(exp_parts)(x, &k, false);
    /* By 2^floor(k / 2) and then the rest of 2^k, so that only the last step can round, overflow or
     * underflow. The two are made in place, in the exponent's bits. */
    const real_bits both = (real_bits)(k + 2 * SF_EXPONENT_BIAS);
    const real_bits first = both >> 1 << SF_FRACTION_BITS;
    return factor * REAL(from_bits)(first) * REAL(from_bits)((both << SF_FRACTION_BITS) - first);
}

FUNCTION real REAL(decay_over)(real distance, bool is_short)
{
    int k;
    const real factor = REAL(exp_parts)(-distance, &k, is_short);
    return factor * REAL(power_of_two)(k);
}

/* exp(-|x|), but 0 where that is well below the normal range. Cheaper than exp. */
FUNCTION real REAL(decay)(real x)
{
#if SF_PTX >= 80 && SF_BITS == 32
    return REAL(decay_over)(REAL(min)(fabs(x), SF_DECAY_LIMIT), false);
#else
    return REAL(decay_over)(fabs(x) > SF_DECAY_LIMIT ? SF_DECAY_LIMIT : fabs(x), false);
#endif
}

/* The same, but 0 for NaN. A CPU has one instruction for this choice, but not for fmin(). */
FUNCTION real REAL(decay_or_zero)(real x, bool is_short)
{
#if SF_PTX && SF_BITS == 32
    /* Saturation does the clamping here. `shifted` is 1 - (127 - k) * 2^-24 until it stops at 1, or
     * is 0 for a NaN. Either end makes the power 0, and the product with any factor 0 too. */
    const f32 start = 1 - 127 * 0x1p-24f;
    f32 shifted, decay;
    asm("fma.rn.sat.f32 %0, %1, %2, %3;"
        : "=f"(shifted)
        : "f"(fabs(x)), "f"(SF_LOG2_E * 0x1p-24f), "f"(start));
    const f32 factor = REAL(exp_of_rest)(-fabs(x), shifted - start, -0x1p24f, is_short);
    const f32 power = f32_from_bits(f32_to_bits(shifted) * (u32)-0x800000);
    asm("mul.rn.sat.f32 %0, %1, %2;" : "=f"(decay) : "f"(factor), "f"(power));
    return decay;
#elif SF_PTX
    /* Clamping only the high word is cheaper, and what it leaves above the limit still gives 0. */
    const u64 bits = f64_to_bits(x), limit = f64_to_bits((f64)SF_DECAY_LIMIT);
    const u32 high = u32_min((u32)(bits >> 32) & 0x7fffffff, (u32)(limit >> 32));
    return f64_decay_over(f64_from_bits((u64)high << 32 | (u32)bits), is_short);
#else
    return REAL(decay_over)(fabs(x) < SF_DECAY_LIMIT ? fabs(x) : SF_DECAY_LIMIT, is_short);
#endif
}

/* Writes a normal, positive x as 2^k (1 + f), with 1 + f in [sqrt(1/2), sqrt(2)). Returns f. */
FUNCTION real REAL(log_parts)(real x, int *k)
{
    const real_bits base = REAL(to_bits)(SF_SQRT_HALF);
    const real_bits bits = REAL(to_bits)(x) + (REAL(to_bits)((real)1) - base);
    *k = (int)(bits >> SF_FRACTION_BITS) - SF_EXPONENT_BIAS;
    return REAL(from_bits)((bits & (((real_bits)1 << SF_FRACTION_BITS) - 1)) + base) - 1;
}

/* log(2^k (1 + f)). */
FUNCTION real REAL(log_of_parts)(real k, real f)
{
    /* log(1 + f) = 2 atanh(s) = f - s (f - series), where series = 2s^2/3 + 2s^4/5 + ... */
    const real s = f / (2 + f);
    real series = 0;
    UNROLL
    for (int i = SF_LOG_TERMS; i > 0; i--)
        series = (series + (real)2 / (real)(2 * i + 1)) * (s * s);
    return fma(k, SF_LN2_HIGH, f - fma(s, f - series, -k * SF_LN2_LOW));
}

FUNCTION real REAL(log)(real x)
{
    if (!(x > 0 && x < INFINITY))
        return x == 0 ? -INFINITY : x > 0 ? x : REAL(nan)();
    int k;
    const int boost = x < REAL(power_of_two)(1 - SF_EXPONENT_BIAS) ? SF_FRACTION_BITS : 0;
    const real f = REAL(log_parts)(x * REAL(power_of_two)(boost), &k);
    return REAL(log_of_parts)((real)(k - boost), f);
}

/* log(1 + x), for x from 0 to 2^100. What adding the 1 rounds away goes back into f. */
FUNCTION real REAL(log_of_one_plus)(real x)
{
    int k;
    const real sum = 1 + x, f = REAL(log_parts)(sum, &k);
    return REAL(log_of_parts)((real)k, fma(x - (sum - 1), REAL(power_of_two)(-k), f));
}

#undef SF_LOG2_E
#undef SF_LN2_HIGH
#undef SF_LN2_LOW
#undef SF_SQRT_HALF
#undef SF_EXP_LIMIT
#undef SF_DECAY_LIMIT
#undef SF_EXP_TERMS
#undef SF_LOG_TERMS
#undef SF_SHORT_EXP_TERMS
