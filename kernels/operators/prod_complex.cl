/* prod.cl for complex numbers. Each part has its own exponent, because a shared one would lose a
 * part that is far smaller than the other. */

typedef struct {
    value significand;
    i32 re_exponent, im_exponent;
} state;
typedef value result;

FUNCTION state identity(void)
{
    const state nothing = {VALUE(one)(), 0, 0};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    int re, im;
    const value significand = VALUE(make)(REAL(split)(x.re, &re), REAL(split)(x.im, &im));
    const state one = {significand, re, im};
    return one;
}

/* m * 2^(from - to), where `to` is the greater unless m is 0. Past this limit, a product of two
 * significands is too small to change a sum with another. */
FUNCTION real THIS(aligned)(real m, int from, int to)
{
    const u32 limit = 30 * sizeof(real);
    return m * REAL(power_of_two)(-(int)u32_min((u32)to - (u32)from, limit));
}

/* a * 2^i + b * 2^j, split again. */
FUNCTION real THIS(sum)(real a, int i, real b, int j, int *exponent)
{
    *exponent = a == 0 || (b != 0 && j > i) ? j : i;
    return REAL(split_again)(THIS(aligned)(a, i, *exponent) + THIS(aligned)(b, j, *exponent),
                             exponent);
}

FUNCTION state combine(state left, state right)
{
    const value a = left.significand, b = right.significand;
    int re_exponent, im_exponent;
    const real re = THIS(sum)(a.re * b.re, left.re_exponent + right.re_exponent, -(a.im * b.im),
                              left.im_exponent + right.im_exponent, &re_exponent);
    const real im = THIS(sum)(a.re * b.im, left.re_exponent + right.im_exponent, a.im * b.re,
                              left.im_exponent + right.re_exponent, &im_exponent);
    const state product = {VALUE(make)(re, im), re_exponent, im_exponent};
    return product;
}

FUNCTION result finish(state total, ordinal count)
{
    return VALUE(make)(REAL(unsplit)(total.significand.re, total.re_exponent),
                       REAL(unsplit)(total.significand.im, total.im_exponent));
}
