/* sum. An operator's file is instantiated with `value`, the type of its elements; `real`, the
 * floating type that it works in; VALUE(name) and REAL(name), those types' functions; and
 * `ordinal`, the type of positions and counts. Integers arrive unsigned, so that they wrap. */

typedef value state;
typedef value result;

/* Not neutral beside -0, but only the sign of a zero total could tell, and finish() clears it. */
FUNCTION state identity(void) { return VALUE(zero)(); }

FUNCTION state lift(value x, ordinal position) { return x; }

FUNCTION state combine(state left, state right) { return VALUE(add)(left, right); }

FUNCTION result finish(state total, ordinal count) { return VALUE(add)(total, VALUE(zero)()); }
