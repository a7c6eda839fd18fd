/* tanh(x) is an odd polynomial near 0, and elsewhere 1 - 2 / (exp(2 |x|) + 1) with x's sign. Both
 * are computed, so that lanes do not diverge.
 *
 * The bound is 1.4 ulp. The worst known errors are:
 *     1.23 for f32_tanh(0x1.609b2cp-1)
 *     1.24 for f64_tanh(-0x1.60c6b05080b1bp-1) */

//! needs functions/common.cl
//! template sf_function
//! parameters real:type real_bits:type SF_BITS

FUNCTION real THIS(tanh)(real x)
{
    /* (tanh(a) - a) / a^3, in powers of a^2, up to `border`. */
#if SF_BITS == 32
    const real border = 0x1.6p-1f;
    const real terms[] = {-0x1.56fca4p-8f, 0x1.4ad65ep-6f, -0x1.b70d96p-5f, 0x1.10fdap-3f,
                          -0x1.555504p-2f};
#else
    const real border = 0x1.6p-1;
    const real terms[] = {0x1.4f21abe9bf4fep-18,  -0x1.cf125752bc7c8p-16, 0x1.7450ee7d6ea51p-14,
                          -0x1.ed6b78dc44a15p-13, 0x1.34af95ecef1b2p-11,  -0x1.7d90485ee1a0ep-10,
                          0x1.d6d25322ae866p-9,   -0x1.226e2b609e6aap-7,  0x1.664f482d23ba8p-6,
                          -0x1.ba1ba1b86c372p-5,  0x1.111111110eee3p-3,   -0x1.5555555555537p-2};
#endif
    const real a = fabs(x), square = a * a;
    const real inner = fma(SF_POLYNOMIAL(terms, square) * square, a, a);

    const real limit = 20; /* The result rounds to 1 before it. */
    int k;
    const real factor = REAL(exp_parts)(2 * fmin(a, limit), &k, false);
    const real divisor = fma(factor, REAL(power_of_two)(k), (real)1);
    const real outer = fma(THIS(inverse)(divisor), (real)-2, (real)1);
    return THIS(times_sign)(a >= border ? outer : inner, x);
}
