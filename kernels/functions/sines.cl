/* sin and cos. Each writes |x| as k pi/2 + r, and takes sin(r) or cos(r) from a polynomial, as k
 * says. Up to 2^17 (f32) or 2^40 (f64), k pi/2 is subtracted in three parts, by Cody and Waite's
 * method. Larger arguments take a branch to Payne and Hanek's, in integers.
 *
 * The bound is 1.7 ulp. The worst known errors are:
 *     1.56 for f32_sin(0x1.87fd0ap+109)
 *     1.50 for f64_sin(0x1.99c78fa993fcbp+14)
 *     1.55 for f32_cos(0x1.8d8d12p+60)
 *     1.51 for f64_cos(0x1.2d278c639d909p+24) */

//! needs functions/common.cl
//! template sf_function
//! parameters real:type real_bits:type SF_BITS

typedef struct {
    real r;
    real_bits k; /* Only its two low bits matter. */
} THIS(angle);

/* The 64 bits that start `shift` bits into `first`. */
FUNCTION u64 THIS(bits_across)(u64 first, u64 second, int shift)
{
    return first << shift | second >> 1 >> (63 - shift);
}

/* |x| 2/pi modulo 4, with 126 bits after the point. Only a window of the bits of 2/pi matters:
 * earlier ones add multiples of 4, and later ones too little. */
FUNCTION u64 THIS(quarter_turns)(real x, u64 *low)
{
    /* The first word is the part before the point. */
#if SF_BITS == 32
    const u64 two_over_pi[] = {0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0,
                               0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0};
#else
    const u64 two_over_pi[] = {
        0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
        0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
        0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
        0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
#endif
    const u64 bits = REAL(to_bits)(fabs(x)), unit = (u64)1 << SF_FRACTION_BITS;
    const u64 significand = unit | (bits & (unit - 1));
    const int start = (int)(bits >> SF_FRACTION_BITS) - SF_EXPONENT_BIAS - SF_FRACTION_BITS + 62;

    /* Masks, since an index that is not constant would move the table into local memory. */
    u64 words[4] = {0, 0, 0, 0};
    UNROLL
    for (int first = 0; first + 4 <= (int)(sizeof two_over_pi / sizeof(u64)); first++) {
        UNROLL
        for (int i = 0; i < 4; i++)
            words[i] |= two_over_pi[first + i] & -(u64)(first == start >> 6);
    }
    const u64 top = THIS(bits_across)(words[0], words[1], start & 63);
    const u64 middle = THIS(bits_across)(words[1], words[2], start & 63);
    const u64 bottom = THIS(bits_across)(words[2], words[3], start & 63);

    const u64 carried = sf_multiply_high64(significand, bottom);
    *low = significand * middle + carried;
    return significand * top + sf_multiply_high64(significand, middle) + (*low < carried);
}

OUTLINED_FUNCTION THIS(angle) THIS(reduce_large)(real x)
{
    const u64 quarter_pi = 0xc90fdaa22168c235; /* Times 2^64. */
    u64 low;
    const u64 turns = THIS(quarter_turns)(x, &low);
    /* From the nearest whole number, the distance is over 2^-62 for any x, so `high` is not 0. */
    const u64 fraction = THIS(bits_across)(turns, low, 2), negative = -(fraction >> 63);
    const u64 high = fraction ^ negative;
    const int zeros = high >> 32 ? sf_leading_zeros(high >> 32) : 32 + sf_leading_zeros(high | 1);
    const u64 distance = THIS(bits_across)(high, low << 2 ^ negative, zeros);
    const real r = (real)sf_multiply_high64(distance, quarter_pi) * REAL(power_of_two)(-63 - zeros);
    const THIS(angle) angle = {fabs(x) < INFINITY ? (negative ? -r : r) : REAL(nan)(),
                               (real_bits)((turns >> 62) - negative)};
    return angle;
}

FUNCTION THIS(angle) THIS(reduce)(real x)
{
#if SF_BITS == 32
    const real inverse = 0x1.45f306p-1f;
    const real half_pi[] = {0x1.921fb6p+0f, -0x1.777a5cp-25f, -0x1.ee59dap-50f};
#else
    const real inverse = 0x1.45f306dc9c883p-1;
    const real half_pi[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
#endif
    if (fabs(x) > REAL(power_of_two)(SF_BITS == 32 ? 17 : 40))
        return THIS(reduce_large)(x);
    int k;
    const real whole = THIS(nearest)(fabs(x), inverse, &k);
    const real r = fma(whole, -half_pi[1], fma(whole, -half_pi[0], fabs(x)));
    const THIS(angle) angle = {fma(whole, -half_pi[2], r), (real_bits)k};
    return angle;
}

/* sin(k pi/2 + r). */
FUNCTION real THIS(sine_of_parts)(real r, u32 k)
{
    /* (sin(r) - r) / r^3 and (cos(r) - 1) / r^2, in powers of r^2. */
#if SF_BITS == 32
    const real sine_terms[] = {-0x1.992036p-13f, 0x1.1106cep-7f, -0x1.555544p-3f};
    const real cosine_terms[] = {0x1.99e12cp-16f, -0x1.6c0c1ap-10f, 0x1.55554ap-5f, -0x1p-1f};
#else
    const real sine_terms[] = {0x1.5d80503f2356ap-33, -0x1.ae5e262c2e8a1p-26,
                               0x1.71de35266f28ep-19, -0x1.a01a019bb47a6p-13,
                               0x1.111111110f596p-7,  -0x1.5555555555547p-3};
    const real cosine_terms[] = {-0x1.8f8fabe450022p-37,
                                 0x1.1ee9aef333439p-29,
                                 -0x1.27e4f7ae0dd58p-22,
                                 0x1.a01a019c2ea8p-16,
                                 -0x1.6c16c16c14c0ap-10,
                                 0x1.5555555555549p-5,
                                 -0x1p-1};
#endif
    const real square = r * r;
    const real sine = fma(SF_POLYNOMIAL(sine_terms, square) * square, r, r);
    const real cosine = fma(SF_POLYNOMIAL(cosine_terms, square), square, (real)1);
    return THIS(times_sign)(k & 1 ? cosine : sine, REAL(from_bits)((real_bits)k << (SF_BITS - 2)));
}

FUNCTION real THIS(sin)(real x)
{
    const THIS(angle) angle = THIS(reduce)(x);
    return THIS(times_sign)(THIS(sine_of_parts)(angle.r, (u32)angle.k), x);
}

FUNCTION real THIS(cos)(real x)
{
    const THIS(angle) angle = THIS(reduce)(x);
    return THIS(sine_of_parts)(angle.r, (u32)angle.k + 1);
}
