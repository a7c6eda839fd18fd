/* any, and all where SF_VARIANT is 1. The state says whether an element has settled the answer. */

typedef u8 state;
typedef bool result;

FUNCTION state identity(void) { return 0; }

FUNCTION state lift(value x, ordinal position) { return VALUE(is_zero)(x) == SF_VARIANT; }

FUNCTION state combine(state left, state right) { return left | right; }

FUNCTION result finish(state total, ordinal count) { return total != SF_VARIANT; }
