/* exp2(x) = 2^k 2^r, with k the integer nearest to x, and a polynomial for 2^r. It is exact for
 * whole numbers.
 *
 * The bound is 1 ulp. The worst known errors are:
 *     0.88 for f32_exp2(-0x1.f9b048p+6)
 *     0.90 for f64_exp2(-0x1.ac3e5d444563ap+9) */

//! needs functions/common.cl
//! template sf_function
//! parameters real:type real_bits:type SF_BITS

/* (2^r - 1 - r ln 2) / r^2, for r from -1/2 to 1/2. */
FUNCTION real THIS(exp2_curve)(real r)
{
#if SF_BITS == 32
    const real terms[] = {0x1.416f88p-13f, 0x1.5f041ap-10f, 0x1.3b2ddcp-7f, 0x1.c6af88p-5f,
                          0x1.ebfbdcp-3f};
#else
    const real terms[] = {0x1.e7c5245180775p-32, 0x1.e617aff66ed64p-28, 0x1.b52654128223fp-24,
                          0x1.62bfc9f8e7ae7p-20, 0x1.ffcbfbc727b8ep-17, 0x1.4309130dc39aep-13,
                          0x1.5d87fe78c3979p-10, 0x1.3b2ab6fba079fp-7,  0x1.c6b08d704a045p-5,
                          0x1.ebfbdff82c5a1p-3};
#endif
    return SF_POLYNOMIAL(terms, r);
}

/* Beyond this, either way, 2^x overflows or vanishes. */
FUNCTION real THIS(exp2_limit)(void) { return SF_EXPONENT_BIAS + SF_BITS; }

/* Returns r. */
FUNCTION real THIS(exp2_parts)(real x, int *k)
{
    const real bounded = THIS(at_most)(REAL(higher)(-THIS(exp2_limit)(), x), THIS(exp2_limit)());
    return bounded - THIS(nearest)(bounded, 1, k);
}

FUNCTION real THIS(exp2)(real x)
{
    int k;
    const real r = THIS(exp2_parts)(x, &k);
    return THIS(scale)(fma(fma(THIS(exp2_curve)(r), r, THIS(ln2)().high), r, (real)1), k);
}
