/* argmin, and argmax where SF_VARIANT is 1: the first NaN, or else the first extreme. */

typedef struct {
    value best;
    ordinal position;
} state;
typedef ordinal result;

FUNCTION state identity(void)
{
    const state nothing = {SF_VARIANT ? VALUE(lowest)() : VALUE(highest)(), -1};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    const state one = {x, position};
    return one;
}

FUNCTION state combine(state left, state right)
{
    const bool unbeaten = SF_VARIANT ? left.best >= right.best : left.best <= right.best;
    const bool keep_left = (unbeaten | VALUE(is_nan)(left.best)) & (left.position >= 0);
    const state winner = {keep_left ? left.best : right.best,
                          keep_left ? left.position : right.position};
    return winner;
}

FUNCTION state rebase(state total, ordinal origin)
{
    total.position += total.position < 0 ? 0 : origin;
    return total;
}

FUNCTION result finish(state total, ordinal count) { return total.position; }
