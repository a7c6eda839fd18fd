/* arg_extreme.cl for integers of up to 16 bits, at a third of its cost. A key holds the value above
 * the position's low byte, so that within a patch one min or max settles both. */

typedef struct {
    i32 key;
    ordinal base; /* The rest of the position. */
} state;
typedef ordinal result;

FUNCTION state identity(void)
{
    const state nothing = {SF_VARIANT ? i32_lowest() : i32_highest(), 0};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    const state one = {x * 256 + ((SF_VARIANT ? ~position : position) & 0xff), position & ~0xff};
    return one;
}

FUNCTION state combine(state left, state right)
{
    if (left.base == right.base) {
        left.key = SF_VARIANT ? i32_max(left.key, right.key) : i32_min(left.key, right.key);
    } else if (SF_VARIANT ? (right.key & ~0xff) > left.key : (right.key | 0xff) < left.key) {
        left.key = right.key;
        left.base = right.base;
    }
    return left;
}

FUNCTION state rebase(state total, ordinal origin)
{
    total.base += origin;
    return total;
}

FUNCTION result finish(state total, ordinal count)
{
    const ordinal low = (SF_VARIANT ? ~total.key : total.key) & 0xff;
    return total.key == identity().key ? -1 : total.base + low;
}
