/* Folds bundles of strands, to a root for each output of each strand. */

//! needs parts/cpu/strands.cl parts/cpu/stack.cl parts/trees/unrolled.cl
//! settings SF_BUNDLES

FUNCTION sf_state sf_fold_strand(sf_call *call, sf_strands strands, const sf_sheets *sheets,
                                 int strand, int across)
{
    const sf_index origin = sf_position_of(strands, strand);
    call->origin = origin;
    SF_FOLD_UNROLLED(root, SF_HEIGHT, down,
                     sf_strand_leaf(call, strands, sheets, strand, down, across));
    call->origin = 0;
    return sf_rebase(root, origin);
}

/* The entry of an sf_nodes that belongs to one output of one strand. */
FUNCTION int sf_entry(int bundle, int strand, int across)
{
    return (bundle * SF_WIDTH + across) * SF_STRANDS + strand;
}

FUNCTION sf_strands sf_bundle(sf_strands first, int bundle, int done)
{
    first.pack += bundle * SF_STRANDS * first.across;
    first.position += done;
    first.count -= bundle * SF_STRANDS;
    return first;
}

/* Folds `length` positions of each strand of some bundles, and leaves the roots in stack[0]. */
FUNCTION void sf_fold_strands(sf_call *call, sf_strands first, int bundles, int length,
                              sf_nodes *stack)
{
    const int width = bundles * SF_WIDTH * SF_STRANDS;
    int done = 0;
    for (; length - done >= SF_HEIGHT; done += SF_HEIGHT) {
        sf_nodes *top = sf_stack_top(stack, done);
        for (int bundle = 0; bundle < bundles; bundle++) {
            const sf_strands strands = sf_bundle(first, bundle, done);
            sf_sheets sheets;
            sf_read_strands(call, strands, SF_HEIGHT, &sheets);
            sf_map_strands(call, strands, SF_HEIGHT);
            VECTORISE
            for (int s = 0; s < SF_STRANDS; s++) {
                UNROLL
                for (int across = 0; across < SF_WIDTH; across++)
                    sf_put_node(top, sf_entry(bundle, s, across),
                                sf_fold_strand(call, strands, &sheets, s, across));
            }
        }
        sf_settle(stack, width, done, SF_HEIGHT, length);
    }
    if (!SF_TAILS || done == length)
        return;

    /* A last patch that is cut short goes a leaf at a time. */
    const int count = length - done;
    sf_sheets sheets[SF_BUNDLES];
    for (int bundle = 0; bundle < bundles; bundle++) {
        sf_read_strands(call, sf_bundle(first, bundle, done), count, &sheets[bundle]);
        sf_map_strands(call, sf_bundle(first, bundle, done), count);
    }
    for (int down = 0; down < count; down++) {
        sf_nodes *top = sf_stack_top(stack, done + down);
        for (int bundle = 0; bundle < bundles; bundle++) {
            for (int across = 0; across < SF_WIDTH; across++) {
                VECTORISE
                for (int s = 0; s < SF_STRANDS; s++)
                    sf_put_node(top, sf_entry(bundle, s, across),
                                sf_strand_leaf(call, sf_bundle(first, bundle, done),
                                               &sheets[bundle], s, down, across));
            }
        }
        sf_settle(stack, width, done + down, 1, length);
    }
}
