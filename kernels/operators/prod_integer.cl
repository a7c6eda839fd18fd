/* prod of integers, which wraps. */

typedef value state;
typedef value result;

FUNCTION state identity(void) { return VALUE(one)(); }

FUNCTION state lift(value x, ordinal position) { return x; }

FUNCTION state combine(state left, state right) { return VALUE(mul)(left, right); }

FUNCTION result finish(state total, ordinal count) { return total; }
