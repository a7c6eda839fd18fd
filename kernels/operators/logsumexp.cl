/* logsumexp, as the greatest element and the sum of exp(x - greatest) over all the others. Leaving
 * out the greatest's own 1 keeps the digits of a result near 0. */

typedef struct {
    real peak;
    real others;
} state;
typedef real result;

FUNCTION state identity(void)
{
    const state nothing = {-INFINITY, -0.0f};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    /* Adding -0 changes nothing, so the compiler can drop the first level's additions. */
    const state one = {x, -0.0f};
    return one;
}

/* The sum stays finite whatever the peaks are, so an infinite or NaN peak decides the result. An
 * output of 16 bits cannot show the errors of the short exponential. */
FUNCTION state combine(state left, state right)
{
    const bool rising = left.peak < right.peak;
    const real higher = rising ? right.others : left.others;
    const real lower = rising ? left.others : right.others;
    const state merged = {
        REAL(higher)(left.peak, right.peak),
        fma(lower + 1, REAL(decay_or_zero)(left.peak - right.peak, SF_NARROWS), higher)};
    return merged;
}

FUNCTION result finish(state total, ordinal count)
{
    return total.peak + REAL(log_of_one_plus)(total.others);
}
