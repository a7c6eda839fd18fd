/* prod of reals. The exponent is held apart, so that only the result can overflow or underflow. */

typedef struct {
    real significand;
    i32 exponent;
} state;
typedef real result;

FUNCTION state identity(void)
{
    const state nothing = {1, 0};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    int exponent;
    const real significand = REAL(split)(x, &exponent);
    const state one = {significand, exponent};
    return one;
}

FUNCTION state combine(state left, state right)
{
    int exponent = left.exponent + right.exponent;
    const real significand = REAL(split_again)(left.significand * right.significand, &exponent);
    const state product = {significand, exponent};
    return product;
}

FUNCTION state THIS(hold)(value x)
{
    int exponent;
    const real significand = x * REAL(rough_inverse)(x, &exponent);
    const state one = {significand, exponent};
    return one;
}

/* Even four denormals' significands have a normal product, so one more split is enough. */
FUNCTION state THIS(fold_run)(state *held, int length)
{
    int exponent = 0, shift;
    UNROLL
    for (int i = 0; i < 8; i++)
        exponent += held[i].exponent;
    SF_FOR_EACH_JOIN (left, right, length) {
        real a = held[left].significand, b = held[right].significand;
        if (right == 4) {
            a *= REAL(rough_inverse)(a, &shift);
            exponent += shift;
        }
        held[left].significand = a * b;
    }
    state product = lift(held[0].significand, 0);
    product.exponent += exponent;
    return product;
}

FUNCTION result finish(state total, ordinal count)
{
    return REAL(unsplit)(total.significand, total.exponent);
}
