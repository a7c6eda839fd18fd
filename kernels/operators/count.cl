/* count, of the nonzero elements. */

typedef ordinal state;
typedef ordinal result;

FUNCTION state identity(void) { return 0; }

FUNCTION state lift(value x, ordinal position) { return !VALUE(is_zero)(x); }

FUNCTION void absorb(state *total, value x, ordinal position) { *total += !VALUE(is_zero)(x); }

FUNCTION state combine(state left, state right) { return left + right; }

FUNCTION result finish(state total, ordinal count) { return total; }
