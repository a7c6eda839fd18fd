/* logsumexp, as the greatest element and the sum of exp(x - greatest). */

typedef struct {
    real peak;
    real sum;
} state;
typedef real result;

FUNCTION state identity(void)
{
    const state nothing = {-INFINITY, 0};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    const state one = {x, 1};
    return one;
}

/* The sum stays finite whatever the peaks are, so an infinite or NaN peak decides the result. */
FUNCTION state combine(state left, state right)
{
    const bool rising = left.peak < right.peak;
    const real higher = rising ? right.sum : left.sum, lower = rising ? left.sum : right.sum;
    const state merged = {REAL(higher)(left.peak, right.peak),
                          fma(lower, REAL(decay)(left.peak - right.peak), higher)};
    return merged;
}

FUNCTION result finish(state total, ordinal count)
{
    return fabs(total.peak) < INFINITY ? total.peak + REAL(log)(total.sum) : total.peak;
}
