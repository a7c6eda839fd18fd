/* A complex type. Instantiated like types/real.cl, with `complex_type` and COMPLEX(name) too. */

typedef struct {
    real re, im;
} complex_type;
typedef complex_type SF_JOIN(sf_stored_, complex_type);

FUNCTION complex_type COMPLEX(make)(real re, real im)
{
    const complex_type z = {re, im};
    return z;
}

FUNCTION complex_type SF_JOIN(sf_load_, complex_type)(complex_type z) { return z; }

FUNCTION complex_type SF_JOIN(sf_store_, complex_type)(complex_type z)
{
    return COMPLEX(make)(SF_JOIN(sf_store_, real)(z.re), SF_JOIN(sf_store_, real)(z.im));
}

FUNCTION complex_type COMPLEX(zero)(void) { return COMPLEX(make)(0, 0); }

FUNCTION complex_type COMPLEX(one)(void) { return COMPLEX(make)(1, 0); }

FUNCTION bool COMPLEX(is_nan)(complex_type z) { return z.re != z.re || z.im != z.im; }

FUNCTION bool COMPLEX(is_zero)(complex_type z) { return z.re == 0 && z.im == 0; }

FUNCTION complex_type COMPLEX(conj)(complex_type z) { return COMPLEX(make)(z.re, -z.im); }

FUNCTION complex_type COMPLEX(add)(complex_type a, complex_type b)
{
    return COMPLEX(make)(a.re + b.re, a.im + b.im);
}

FUNCTION complex_type COMPLEX(sub)(complex_type a, complex_type b)
{
    return COMPLEX(make)(a.re - b.re, a.im - b.im);
}

FUNCTION complex_type COMPLEX(mul)(complex_type a, complex_type b)
{
    return COMPLEX(make)(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

FUNCTION complex_type COMPLEX(scale)(complex_type z, real factor)
{
    return COMPLEX(make)(z.re * factor, z.im * factor);
}

FUNCTION complex_type COMPLEX(shrink)(complex_type z, real divisor)
{
    return COMPLEX(make)(z.re / divisor, z.im / divisor);
}

FUNCTION real COMPLEX(abs2)(complex_type z) { return z.re * z.re + z.im * z.im; }

FUNCTION complex_type COMPLEX(add_scaled)(complex_type sum, complex_type z, real factor)
{
    return COMPLEX(make)(fma(z.re, factor, sum.re), fma(z.im, factor, sum.im));
}

FUNCTION real COMPLEX(add_square)(real sum, complex_type z, real weight)
{
    return REAL(add_square)(REAL(add_square)(sum, z.re, weight), z.im, weight);
}

FUNCTION complex_type COMPLEX(finite_or)(complex_type z, complex_type other)
{
    return COMPLEX(make)(REAL(finite_or)(z.re, other.re), REAL(finite_or)(z.im, other.im));
}

FUNCTION complex_type COMPLEX(reduced)(complex_type z, real negligible)
{
    return COMPLEX(make)(REAL(reduced)(z.re, negligible), REAL(reduced)(z.im, negligible));
}

/* Both are first scaled by b's larger part, so that |b|^2 stays in range. */
FUNCTION complex_type COMPLEX(div)(complex_type a, complex_type b)
{
    const real larger = fmax(fabs(b.re), fabs(b.im));
    const complex_type unit = COMPLEX(shrink)(b, larger);
    const complex_type product = COMPLEX(mul)(COMPLEX(shrink)(a, larger), COMPLEX(conj)(unit));
    return COMPLEX(shrink)(product, COMPLEX(abs2)(unit));
}

FUNCTION REAL(squares) COMPLEX(square)(complex_type z)
{
    return REAL(squares_add)(REAL(square)(z.re), REAL(square)(z.im));
}

FUNCTION real COMPLEX(abs)(complex_type z) { return REAL(squares_root)(COMPLEX(square)(z)); }
