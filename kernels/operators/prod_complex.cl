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

/* An element is held as it is. The exponent only tells it from a hole. */
FUNCTION state THIS(hold)(value x)
{
    const state one = {x, 1, 0};
    return one;
}

OUTLINED_FUNCTION state THIS(fold_carefully)(const state *held)
{
    state nodes[8];
    bool present[8];
    UNROLL
    for (int i = 0; i < 8; i++) {
        nodes[i] = lift(held[i].significand, 0);
        present[i] = held[i].re_exponent;
    }
    SF_FOR_EACH_JOIN (left, right, 8) {
        if (present[right])
            nodes[left] = present[left] ? combine(nodes[left], nodes[right]) : nodes[right];
        present[left] |= present[right];
    }
    return nodes[0];
}

/* Whether a product with this part of a factor could underflow. `own` is the part before it was
 * scaled, which may have made it 0. */
FUNCTION bool THIS(is_tiny)(real part, real own)
{
    return (fabs(part) < REAL(power_of_two)(sizeof(real) == 4 ? -63 : -511)) & (own != 0);
}

/* Once each element is scaled to bring its larger part near 1, plain arithmetic has the same bits,
 * unless a part of some factor is far smaller than that, or is not finite. */
FUNCTION state THIS(fold_run)(state *held, int length)
{
    value factors[8];
    bool present[8], doubtful = false;
    int exponent = 0;
    UNROLL
    for (int i = 0; i < 8; i++) {
        const value x = held[i].significand;
        int shift;
        const real scale = REAL(rough_inverse)(REAL(higher)(fabs(x.re), fabs(x.im)), &shift);
        factors[i] = VALUE(scale)(x, scale);
        present[i] = held[i].re_exponent;
        exponent += present[i] ? shift : 0;
        doubtful |= THIS(is_tiny)(factors[i].re, x.re) | THIS(is_tiny)(factors[i].im, x.im);
    }
    SF_FOR_EACH_JOIN (left, right, length) {
        if (present[right])
            factors[left] =
                present[left] ? VALUE(mul)(factors[left], factors[right]) : factors[right];
        present[left] |= present[right];
        const value z = factors[left];
        doubtful |= THIS(is_tiny)(z.re, z.re) | THIS(is_tiny)(z.im, z.im);
    }
    if (!doubtful && !VALUE(is_nan)(VALUE(sub)(factors[0], factors[0]))) {
        state product = lift(present[0] ? factors[0] : VALUE(one)(), 0);
        product.re_exponent += exponent;
        product.im_exponent += exponent;
        return product;
    }
    /* A copy, so that only this branch needs them in memory. */
    state stored[8];
    UNROLL
    for (int i = 0; i < 8; i++)
        stored[i] = held[i];
    return THIS(fold_carefully)(stored);
}

FUNCTION result finish(state total, ordinal count)
{
    return VALUE(make)(REAL(unsplit)(total.significand.re, total.re_exponent),
                       REAL(unsplit)(total.significand.im, total.im_exponent));
}
