/* Folds bundles of strands, to a root for each output of each strand. */

//! needs parts/cpu/strands.cl parts/cpu/stack.cl
//! settings SF_TAILS SF_LONG_LINES

FUNCTION sf_strands sf_move_strands(sf_strands strands, int down)
{
    strands.position += down;
    return strands;
}

/* A last patch that is cut short goes a leaf at a time. */
FUNCTION void sf_fold_tails(sf_call *call, sf_strands strands, const sf_sheets *sheets,
                            sf_nodes *stack, int done, int length)
{
    NO_UNROLL
    for (int down = 0; down < length - done; down++) {
        sf_nodes *top = sf_stack_top(stack, done + down);
        for (int across = 0; across < SF_WIDTH; across++) {
            VECTORISE
            for (int s = 0; s < SF_STRANDS; s++)
                sf_put_node(top, sf_entry(s, across),
                            sf_strand_leaf(call, strands, sheets, s, down, across));
        }
        sf_settle(stack, SF_NODE_COUNT, done + down, 1, length);
    }
}

/* Takes a bundle's strands, which have `length` positions each, on from `done` to `end`. Both are
 * multiples of SF_HEIGHT, unless `end` is the length. The roots are then in stack[0].
 *
 * Only if SF_LONG_LINES are any patches read straight from their lines. */
FUNCTION void sf_fold_strands(sf_call *call, sf_strands first, sf_nodes *stack, int done, int end,
                              int length)
{
    while (done < end) {
        const sf_strands strands = sf_move_strands(first, done);
        int count = end - done;
        if (SF_REDUCED_RANK > 1)
            count = SF_LONG_LINES ? (int)sf_min(sf_shortest_rest(call, strands), count) : 0;
        const bool spliced = count < SF_HEIGHT && (SF_TAILS || SF_REDUCED_RANK > 1);
        count = spliced ? i32_min(end - done, SF_SPLICE_HEIGHT) : count;
        sf_splices splices;
        if (spliced)
            sf_splice_strands(call, strands, count, &splices);

        int row = 0;
        NO_UNROLL
        for (; count - row >= SF_HEIGHT; row += SF_HEIGHT, done += SF_HEIGHT) {
            sf_sheets sheets;
            sf_read_strands(call, strands, row, SF_REDUCED_RANK > 1 && spliced, &splices, &sheets);
            sf_map_strands(call, sf_move_strands(first, done), SF_HEIGHT);
            sf_fold_patches(call, sf_move_strands(first, done), &sheets, sf_stack_top(stack, done));
            sf_settle(stack, SF_NODE_COUNT, done, SF_HEIGHT, length);
        }
        if (SF_TAILS && spliced && row < count) {
            sf_sheets sheets;
            sf_read_strands(call, strands, row, true, &splices, &sheets);
            sf_map_strands(call, sf_move_strands(first, done), count - row);
            sf_fold_tails(call, sf_move_strands(first, done), &sheets, stack, done, length);
            return;
        }
    }
}
