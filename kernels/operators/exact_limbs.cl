/* exact_sum and, if SF_VARIANT, exact_mean, in the form that is right for any data. The result is
 * rounded to odd if SF_NARROWS, which says that storing it will round again. */

//! needs exact/limbs.cl

typedef SF_RESULT_TYPE result;
typedef struct {
    u32 parts[SF_RESULT_PARTS][SF_LIMBS(sizeof(real)) + 1];
} state;

FUNCTION state identity(void)
{
    state nothing;
    for (int i = 0; i < SF_RESULT_PARTS; i++)
        sf_clear_limbs(nothing.parts[i], SF_LIMBS(sizeof(real)));
    return nothing;
}

FUNCTION void THIS(add_floating)(state *total, result x)
{
    const SF_IN_PARTS number = {x};
    UNROLL
    for (int i = 0; i < SF_RESULT_PARTS; i++)
        sf_add_term(total->parts[i], SF_LIMBS(sizeof(real)),
                    sf_real_term(REAL(to_bits)(number.parts[i]), sizeof(real)));
}

FUNCTION void absorb(state *total, value x, ordinal position)
{
#if SF_FLOATING
    THIS(add_floating)(total, x);
#else
    sf_add_term(total->parts[0], SF_LIMBS(sizeof(real)),
                sf_integer_term((u64)x, x < VALUE(zero)(), SF_PLACE_OF_ONE(sizeof(real))));
#endif
}

FUNCTION state lift(value x, ordinal position)
{
    state one = identity();
    absorb(&one, x, position);
    return one;
}

/* The state of what an accumulating output holds. */
FUNCTION state THIS(resume)(result old)
{
    state one = identity();
    THIS(add_floating)(&one, old);
    return one;
}

FUNCTION state combine(state left, state right)
{
    for (int i = 0; i < SF_RESULT_PARTS; i++)
        sf_add_limbs(left.parts[i], SF_LIMBS(sizeof(real)), right.parts[i]);
    return left;
}

FUNCTION result finish(state total, ordinal count)
{
    SF_IN_PARTS number;
    for (int i = 0; i < SF_RESULT_PARTS; i++)
        number.parts[i] =
            REAL(from_bits)(sf_round_limbs(total.parts[i], SF_LIMBS(sizeof(real)), 0, sizeof(real),
                                           SF_VARIANT ? count : 1, SF_NARROWS));
    return number.whole;
}
