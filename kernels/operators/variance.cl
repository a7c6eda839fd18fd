/* var, and std where SF_VARIANT is 1, by merging moments. */

typedef struct {
    value mean;
    real deviations; /* The sum of the squared distances from the mean. */
    ordinal count;
} state;
typedef real result;

FUNCTION state identity(void)
{
    const state nothing = {VALUE(zero)(), 0, 0};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    /* Adding -0 changes nothing, so the compiler can drop the first level's additions. */
    const state one = {x, -0.0f, 1};
    return one;
}

FUNCTION state combine(state left, state right)
{
    const ordinal count = left.count + right.count;
    real share = 0.5f; /* What the division gives for equal counts, which nearly all nodes have. */
    if (left.count != right.count) {
        if (left.count == 0 || right.count == 0)
            return left.count == 0 ? right : left;
        share = (real)right.count / (real)count;
    }
    const value gap = VALUE(sub)(right.mean, left.mean);
    const state merged = {
        VALUE(add)(left.mean, VALUE(scale)(gap, share)),
        fma(VALUE(abs2)(gap), (real)left.count * share, left.deviations + right.deviations), count};
    return merged;
}

FUNCTION result finish(state total, ordinal count)
{
    const i64 freedom = (i64)total.count - SF_DDOF;
    /* An infinite element leaves a mean that is not finite, even where it stands alone. */
    if (total.count == 0 || freedom <= 0 || VALUE(is_nan)(VALUE(sub)(total.mean, total.mean)))
        return REAL(nan)();
    const real variance = fabs(total.deviations) / (real)freedom;
    return SF_VARIANT ? sqrt(variance) : variance;
}
