/* norm2.cl for elements so narrow that their squares can neither overflow nor underflow. */

typedef real state;
typedef real result;

FUNCTION state identity(void) { return 0; }

FUNCTION state lift(value x, ordinal position) { return x * x; }

FUNCTION state combine(state left, state right) { return left + right; }

FUNCTION result finish(state total, ordinal count) { return sqrt(total); }
