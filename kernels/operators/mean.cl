/* mean: the sum, with each part divided once by the count. A second sum, at a scale that cannot
 * overflow, stands in for a part of the first that has. */

typedef struct {
    value sum, reduced;
} state;
typedef value result;

FUNCTION state identity(void)
{
    const state nothing = {VALUE(zero)(), VALUE(zero)()};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    const state one = {x, VALUE(scale)(x, 0x1p-64f)};
    return one;
}

FUNCTION state combine(state left, state right)
{
    const state both = {VALUE(add)(left.sum, right.sum), VALUE(add)(left.reduced, right.reduced)};
    return both;
}

FUNCTION result finish(state total, ordinal count)
{
    const value zero = VALUE(zero)();
    const value mean = VALUE(shrink)(VALUE(add)(total.sum, zero), (real)count);
    if (!VALUE(is_nan)(VALUE(sub)(mean, mean)))
        return mean;
    const value reduced = VALUE(shrink)(VALUE(add)(total.reduced, zero), (real)count);
    return VALUE(finite_or)(mean, VALUE(scale)(reduced, 0x1p64f));
}
