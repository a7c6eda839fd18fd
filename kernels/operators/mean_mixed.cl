/* mean.cl for an expression of integer inputs whose values may be anything. Those that are integers
 * of up to 32 bits are summed exactly, as an array of them would be, and the others apart. */

typedef struct {
    real rest, reduced;
    ordinal integers;
} state;
typedef real result;

FUNCTION state identity(void)
{
    const state nothing = {0, 0, 0};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    const value limit = (value)((i64)1 << 32);
    const ordinal integer = (ordinal)(x >= -limit && x <= limit ? x : 0);
    const real rest = (value)integer == x ? 0 : (real)x;
    const state one = {rest, rest * 0x1p-64f, (value)integer == x ? integer : 0};
    return one;
}

FUNCTION state combine(state left, state right)
{
    const state both = {left.rest + right.rest, left.reduced + right.reduced,
                        left.integers + right.integers};
    return both;
}

FUNCTION result finish(state total, ordinal count)
{
    return REAL(finite_or)(((real)total.integers + total.rest) / (real)count,
                           total.reduced / (real)count * 0x1p64f);
}
