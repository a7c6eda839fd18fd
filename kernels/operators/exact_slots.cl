/* exact_limbs.cl for a sum by key that is ready to be finished. The state only says where its slots
 * are, since f64's limbs take far longer to clear and copy than a few slots do to add up. So there
 * is no tree: the one thing to combine it with is what an accumulating output holds. */

//! needs exact/slots/gather.cl

typedef SF_RESULT_TYPE result;
typedef struct {
    sf_cell_slots cell;
    result old;
} state;

FUNCTION state identity(void)
{
    const state nothing = {0};
    return nothing;
}

/* The slots have every element already. */
FUNCTION state lift(value x, ordinal position) { return identity(); }

FUNCTION state THIS(resume)(result old)
{
    state one = identity();
    one.old = old;
    return one;
}

FUNCTION state combine(state resumed, state total)
{
    total.old = resumed.old;
    return total;
}

FUNCTION result finish(state total, ordinal count)
{
    SF_IN_PARTS number = {total.old};
    for (int i = 0; i < SF_RESULT_PARTS; i++) {
        const sf_term old = sf_real_term(REAL(to_bits)(number.parts[i]), sizeof(real));
        number.parts[i] =
            REAL(from_bits)(sf_round_cell(total.cell, i, old, SF_VARIANT ? count : 1, SF_NARROWS));
    }
    return number.whole;
}
