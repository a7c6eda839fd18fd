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

FUNCTION result finish(state total, ordinal count)
{
    return REAL(unsplit)(total.significand, total.exponent);
}
