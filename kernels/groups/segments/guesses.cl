/* Runs are folded with no branch between their elements, so that a lane's loads are all in flight
 * together, and then all its look-ups in tables. If SF_GUESSES, those do not branch on their
 * indices either (see sf_call.guesses), and a run that had a bad one is folded again. */

//! needs groups/segments/items.cl parts/elements/element.cl parts/trees/unrolled.cl
//! settings SF_GUESSES=0

/* Where no element `exists`, another of the run stands in, and its leaf is thrown away. */
FUNCTION sf_state sf_leaf_if(sf_call *call, bool exists, const sf_inputs *inputs, sf_index output,
                             sf_index position)
{
    sf_state leaf = sf_hole();
    sf_outputs no_maps;
    sf_evaluate(call, inputs, output, position, &leaf, &no_maps);
    return exists ? leaf : sf_hole();
}

FUNCTION void sf_begin_guessing(sf_call *call)
{
    call->guesses = SF_GUESSES;
    call->misread = 0;
}

/* Returns whether every guess was right. */
FUNCTION bool sf_end_guessing(sf_call *call)
{
    call->guesses = false;
    return !SF_GUESSES || call->misread == 0;
}

/* The root of `count` items from `first`, one at a time. There are at most 64. */
FUNCTION sf_state sf_checked_root(sf_call *call, sf_index output, sf_index first, int count)
{
    sf_state stack[6], root = sf_hole();
    NO_UNROLL
    for (int i = 0; i < count; i++) {
        const sf_state leaf = sf_leaf_near(call, output, sf_position_of(call, first + i), 0, 0);
        root = sf_push(stack, i, leaf, i == count - 1);
    }
    return root;
}
