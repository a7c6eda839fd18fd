/* A real type. Instantiated for each precision, with `real` its type, REAL(name) its functions'
 * names, SF_BITS its width and `real_bits` the unsigned integer of that width. */

#define SF_FRACTION_BITS (SF_BITS == 32 ? 23 : 52)
#define SF_EXPONENT_BIAS (SF_BITS == 32 ? 127 : 1023)

typedef real SF_JOIN(sf_stored_, real);

FUNCTION real REAL(zero)(void) { return 0; }

FUNCTION real REAL(one)(void) { return 1; }

FUNCTION real REAL(lowest)(void) { return -INFINITY; }

FUNCTION real REAL(highest)(void) { return INFINITY; }

/* The positive quiet NaN with no payload. */
FUNCTION real REAL(nan)(void)
{
    return REAL(from_bits)((real_bits)(SF_BITS == 32 ? 0x7fc0 : 0x7ff8) << (SF_BITS - 16));
}

/* 2^exponent, which must be a normal number. One step below the normal range, it gives 0. */
FUNCTION real REAL(power_of_two)(int exponent)
{
    return REAL(from_bits)((real_bits)(exponent + SF_EXPONENT_BIAS) << SF_FRACTION_BITS);
}

FUNCTION bool REAL(is_nan)(real x) { return x != x; }

FUNCTION bool REAL(is_zero)(real x) { return x == 0; }

FUNCTION real SF_JOIN(sf_load_, real)(real x) { return x; }

/* Devices differ in the NaNs that they produce, so all are stored alike. Off NVIDIA the NaN is made
 * from x's own bits: with AVX-512 a constant would be a masked load from a page that nothing has
 * touched, and each such load takes hundreds of cycles. */
FUNCTION real SF_JOIN(sf_store_, real)(real x)
{
    const real_bits quiet = (real_bits)1 << (SF_BITS == 32 ? 22 : 51);
    const real made = REAL(from_bits)((REAL(to_bits)(x) | quiet) & REAL(to_bits)(REAL(nan)()));
    return x != x ? (SF_PTX ? REAL(nan)() : made) : x;
}

FUNCTION real REAL(add)(real a, real b) { return a + b; }

FUNCTION real REAL(sub)(real a, real b) { return a - b; }

FUNCTION real REAL(mul)(real a, real b) { return a * b; }

/* part / whole, for counts of up to 8; or anything finite where `part` is 0 or all of `whole`. */
FUNCTION real REAL(small_share)(i32 part, i32 whole)
{
    if (2 * part == whole)
        return 0.5f;
#if SF_PTX && SF_BITS == 32
    /* One correction is enough for numbers this small, and no operand needs the slow path. */
    f32 inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"((f32)whole));
    const f32 rough = (f32)part * inverse;
    return fma(fma(-rough, (f32)whole, (f32)part), inverse, rough);
#else
    return part == 0 || part == whole ? 0 : (real)part / (real)whole;
#endif
}

/* These give a real number the interface of a complex one. */

FUNCTION real REAL(scale)(real x, real factor) { return x * factor; }

FUNCTION real REAL(shrink)(real x, real divisor) { return x / divisor; }

FUNCTION real REAL(abs2)(real x) { return x * x; }

FUNCTION real REAL(abs)(real x) { return fabs(x); }

FUNCTION real REAL(add_scaled)(real sum, real x, real factor) { return fma(x, factor, sum); }

FUNCTION real REAL(add_square)(real sum, real x, real weight) { return fma(x * weight, x, sum); }

FUNCTION real REAL(finite_or)(real x, real other) { return fabs(x) < INFINITY ? x : other; }

/* NaN wins, and -0 is below +0. */
FUNCTION real REAL(min)(real a, real b)
{
#if SF_PTX >= 80 && SF_BITS == 32
    f32 least;
    asm("min.NaN.f32 %0, %1, %2;" : "=f"(least) : "f"(a), "f"(b));
    return least;
#else
    /* The two picks differ only for zeros and NaNs, whose sign and payload the `or` keeps. */
    return REAL(from_bits)(REAL(to_bits)(a < b ? a : b) | REAL(to_bits)(b < a ? b : a));
#endif
}

FUNCTION real REAL(max)(real a, real b)
{
#if SF_PTX >= 80 && SF_BITS == 32
    f32 greatest;
    asm("max.NaN.f32 %0, %1, %2;" : "=f"(greatest) : "f"(a), "f"(b));
    return greatest;
#else
    return -REAL(min)(-a, -b);
#endif
}

/* A cheaper max, for where the sign of a zero does not matter. */
FUNCTION real REAL(higher)(real a, real b)
{
    return SF_PTX >= 80 && SF_BITS == 32 ? REAL(max)(a, b) : (a < b) | (b != b) ? b : a;
}
