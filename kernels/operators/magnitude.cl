/* norm1, and norminf where SF_VARIANT is 1: the sum, or the greatest, of the magnitudes. */

typedef real state;
typedef real result;

FUNCTION state identity(void) { return 0; }

FUNCTION state lift(value x, ordinal position) { return VALUE(abs)(x); }

FUNCTION state combine(state left, state right)
{
    return SF_VARIANT ? REAL(higher)(left, right) : left + right;
}

FUNCTION result finish(state total, ordinal count) { return total; }
