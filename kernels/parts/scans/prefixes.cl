/* Where an element's prefixes go: `before` it and `after` it. The pass over the inputs finishes
 * them into the outputs, of which SF_EXCLUSIVE(X) lists those that want the first. A pass over
 * sections' totals replaces each with its carry. */

//! needs parts/elements/finish.cl parts/trees/leaves.cl
//! settings SF_EXCLUSIVE:arrays

#define SF_TAKE_EXCLUSIVE(array) outputs.array = exclusive.array;
#define SF_WRITE_PREFIX(array) *array##_near(call, output, position, down, across) = outputs.array;

FUNCTION sf_outputs sf_finish_prefix(const sf_call *call, sf_index position, sf_state before,
                                     sf_state after)
{
    sf_outputs outputs, exclusive;
    sf_finish(call, after, position + 1, &outputs);
    sf_finish(call, before, position, &exclusive);
    SF_EXCLUSIVE(SF_TAKE_EXCLUSIVE)
    return outputs;
}

/* The element is placed as for a track's near(). */
FUNCTION void sf_store_prefix(const sf_call *call, sf_index output, sf_index position,
                              sf_index down, sf_index across, sf_state before, sf_state after)
{
#if SF_READS_INPUTS
    const sf_outputs outputs = sf_finish_prefix(call, position + down, before, after);
    SF_FINISHED(SF_WRITE_PREFIX)
#else
    GLOBAL sf_state *totals = (GLOBAL sf_state *)sf_scratch(call, call->args.source);
    totals[(i64)(output + across) * sf_position_count(call) + position + down] = after;
#endif
}
