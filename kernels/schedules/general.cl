/* The plainest schedule: a lane folds one chunk of one output, an element at a time. It serves any
 * problem, and is the check on the others. If SF_ABSORBS, the operators are exact in any
 * bracketing, and need only a running total. */

//! needs parts/trees/leaves.cl parts/trees/emit.cl
//! settings SF_DEPTH SF_ABSORBS=0

FUNCTION void sf_main(sf_call *call)
{
    const i64 task = sf_launch_lane();
    const sf_index output = (sf_index)(task % sf_output_count(call));
    const sf_index tile_row = (sf_index)(task / sf_output_count(call));
    if (tile_row >= call->args.chunk_count)
        return;

    const sf_index chunk = sf_enter_chunk(call, tile_row);
    const sf_index first = sf_range_start(call) + (chunk << SF_DEPTH);
    const sf_index count = sf_min(sf_range_length(call) - (chunk << SF_DEPTH), 1 << SF_DEPTH);
    sf_state root = sf_hole();
#if SF_ABSORBS
    for (sf_index i = 0; i < count; i++)
        sf_visit(call, output, first + i, 0, 0, &root);
#else
    sf_state stack[SF_DEPTH];
    for (sf_index i = 0; i < count; i++)
        root = sf_push(stack, i, sf_leaf_near(call, output, first + i, 0, 0), i == count - 1);
#endif
    sf_emit(call, output, 0, chunk, root);
}
