/* min, and max where SF_VARIANT is 1. */

typedef value state;
typedef value result;

FUNCTION state identity(void) { return SF_VARIANT ? VALUE(lowest)() : VALUE(highest)(); }

FUNCTION state lift(value x, ordinal position) { return x; }

FUNCTION state combine(state left, state right)
{
    return SF_VARIANT ? VALUE(max)(left, right) : VALUE(min)(left, right);
}

FUNCTION result finish(state total, ordinal count)
{
#if SF_SKIP_NAN
    if (count == 0)
        return VALUE(nan)();
#endif
    return total;
}
