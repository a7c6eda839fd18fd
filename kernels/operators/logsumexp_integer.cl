/* logsumexp.cl in f64, for integers of up to 32 bits, which arrive in a wider type. Their
 * differences are whole, so each exponential is looked up. */

//! needs math/whole_decays.cl

typedef struct {
    value peak;
    real others;
} state;
typedef real result;

/* Its peak is so far below any element that it counts as nothing beside one. */
FUNCTION state identity(void)
{
    const state nothing = {VALUE(lowest)() / 2, -0.0f};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    const state one = {x, -0.0f};
    return one;
}

FUNCTION state combine(state left, state right)
{
    const bool rising = left.peak < right.peak;
    const real higher = rising ? right.others : left.others;
    const real lower = rising ? left.others : right.others;
    const value peak = VALUE(max)(left.peak, right.peak);
    const value distance = peak - VALUE(min)(left.peak, right.peak);
    const real decay = sf_whole_decay((u32)VALUE(min)(distance, i32_highest()));
    const state merged = {peak, fma(lower + 1, decay, higher)};
    return merged;
}

FUNCTION result finish(state total, ordinal count)
{
    return total.peak == identity().peak ? -INFINITY
                                         : (real)total.peak + REAL(log_of_one_plus)(total.others);
}
