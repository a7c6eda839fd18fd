/* norm2, which overflows or underflows only where the result itself does. */

typedef REAL(squares) state;
typedef real result;

FUNCTION state identity(void) { return REAL(square)(0); }

FUNCTION state lift(value x, ordinal position) { return VALUE(square)(x); }

FUNCTION state combine(state left, state right) { return REAL(squares_add)(left, right); }

FUNCTION state THIS(hold)(value x) { return lift(x, 0); }

/* Most data needs only the plain sum. Once that is above the floor, the magnified one is never
 * used, and while it is small, the reduced one is 0. */
FUNCTION state THIS(fold_run)(state *held, int length)
{
    real plain[8];
    UNROLL
    for (int i = 0; i < 8; i++)
        plain[i] = held[i].plain;
    SF_FOR_EACH_JOIN (left, right, length)
        plain[left] += plain[right];
    if (plain[0] >= REAL(squares_floor)() && plain[0] < REAL(squares_negligible)()) {
        const state root = {plain[0], INFINITY, 0};
        return root;
    }
    SF_FOR_EACH_JOIN (left, right, length)
        held[left] = combine(held[left], held[right]);
    return held[0];
}

FUNCTION result finish(state total, ordinal count) { return REAL(squares_root)(total); }
