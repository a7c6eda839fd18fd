/* norm2, which overflows or underflows only where the result itself does. */

typedef REAL(squares) state;
typedef real result;

FUNCTION state identity(void) { return REAL(square)(0); }

FUNCTION state lift(value x, ordinal position) { return VALUE(square)(x); }

FUNCTION state combine(state left, state right) { return REAL(squares_add)(left, right); }

FUNCTION result finish(state total, ordinal count) { return REAL(squares_root)(total); }
