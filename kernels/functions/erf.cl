/* erf(x) is an odd polynomial up to 1, and beyond that 1 - exp(P(|x| - 1)) with x's sign, where the
 * polynomial P follows log(erfc). Both are computed, so that lanes do not diverge.
 *
 * The bound is 1.2 ulp. The worst known errors are:
 *     1.00 for f32_erf(0x1.ff23a4p-1)
 *     1.02 for f64_erf(-0x1.fed94621d24f5p-1) */

//! needs functions/common.cl
//! template sf_function
//! parameters real:type real_bits:type SF_BITS

FUNCTION real THIS(erf)(real x)
{
    /* The first is erf(a) / a - 1, in powers of a^2. The result rounds to 1 at `limit`. */
#if SF_BITS == 32
    const real inner_terms[] = {0x1.4916f2p-14f, -0x1.a3d7ecp-11f, 0x1.54017p-8f, -0x1.b7f88cp-6f,
                                0x1.ce2cf2p-4f,  -0x1.81273ep-2f,  0x1.06eba8p-3f};
    const real outer_terms[] = {0x1.6cfa94p-13f, -0x1.d2cc2cp-10f, 0x1.41f78p-7f, -0x1.53a098p-5f,
                                -0x1.afaed6p-1f, -0x1.51c99ep+1f,  -0x1.d97fcp+0f};
    const real limit = 0x1p+2f;
#else
    const real inner_terms[] = {
        0x1.265816133ce3cp-34,  -0x1.4552b5ea22311p-30, 0x1.fc1a42915bba7p-27,
        -0x1.5f8f7e20fa6afp-23, 0x1.b9ed957a422fcp-20,  -0x1.f4d32039b9044p-17,
        0x1.f9a33443f817p-14,   -0x1.c02db49347078p-11, 0x1.565bcd127300ap-8,
        -0x1.b82ce312ab282p-6,  0x1.ce2f21a043613p-4,   -0x1.812746b0379fdp-2,
        0x1.06eba8214db69p-3};
    const real outer_terms[] = {
        -0x1.5aae6d50519ebp-38, 0x1.0961a8f327a3p-33,   -0x1.6e472d6dce363p-30,
        0x1.276a37ab5e5fbp-27,  -0x1.217ab54510973p-25, 0x1.f9963f9c0db09p-25,
        0x1.b4399bd84d792p-23,  -0x1.1dd0e76da0d6fp-19, 0x1.446dee5c61ae3p-17,
        -0x1.c849c67921aadp-16, 0x1.b928b9897b34cp-16,  0x1.f1b08e229f62ep-13,
        -0x1.033f5b482cc7p-9,   0x1.48c9d38e6ebc7p-7,   -0x1.5477f09a25683p-5,
        -0x1.afabc11a2a89ap-1,  -0x1.51c9b0006c228p+1,  -0x1.d97fbf27aa2a1p+0};
    const real limit = 0x1.8p+2;
#endif
    const real a = fabs(x);
    const real inner = fma(SF_POLYNOMIAL(inner_terms, a * a), a, a);

    int k;
    const real factor = REAL(exp_parts)(SF_POLYNOMIAL(outer_terms, fmin(a, limit) - 1), &k, false);
    const real outer = fma(-factor, REAL(power_of_two)(k), (real)1);
    return THIS(times_sign)(a >= 1 ? outer : inner, x);
}
