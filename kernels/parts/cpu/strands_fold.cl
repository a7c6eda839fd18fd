/* Folds bundles of strands, to a root for each output of each strand. */

//! needs parts/cpu/strands.cl parts/cpu/stack.cl
//! settings SF_TAILS SF_TAIL_HEIGHT=0 SF_TAILS_OVERLAP=0 SF_LONG_LINES

FUNCTION sf_strands sf_move_strands(sf_strands strands, int down)
{
    strands.position += down;
    return strands;
}

/* A tail is a last patch that is cut short. It is folded whole if the planner has given its
 * SF_TAIL_HEIGHT, and otherwise a leaf at a time. */
#define SF_TAIL_STEP (SF_TAIL_HEIGHT ? SF_TAIL_HEIGHT : 1)

FUNCTION sf_state sf_fold_tail_step(sf_call *call, sf_strands strands, const sf_sheets *sheets,
                                    int strand, int first, int across)
{
    SF_FOLD_UNROLLED(root, SF_TAIL_STEP, down,
                     sf_strand_leaf(call, strands, sheets, strand, first + down, across));
    return root;
}

/* The tails start `row` positions into `strands`, and `done` into the whole. If SF_TAILS_OVERLAP
 * they need no splice: they are read as the ends of whole patches, which start `lag` earlier. */
FUNCTION void sf_fold_tails(sf_call *call, sf_strands strands, int row, const sf_splices *splices,
                            sf_nodes *stack, int done, int length)
{
    const int height = SF_TAIL_HEIGHT ? SF_TAIL_HEIGHT : length - done;
    const int lag = SF_TAILS_OVERLAP ? SF_HEIGHT - height : 0;
    sf_sheets sheets;
    sf_read_strands(call, strands, row - lag, !SF_TAILS_OVERLAP, splices, &sheets);
    sf_map_strands(call, sf_move_strands(strands, row), height);
    strands = sf_move_strands(strands, row - lag);
    NO_UNROLL
    for (int down = 0; down < height; down += SF_TAIL_STEP) {
        sf_nodes *top = sf_stack_top(stack, done + down);
        for (int across = 0; across < SF_WIDTH; across++) {
            VECTORISE
            for (int s = 0; s < SF_STRANDS; s++)
                sf_put_node(top, sf_entry(s, across),
                            sf_fold_tail_step(call, strands, &sheets, s, lag + down, across));
        }
        sf_settle(stack, SF_NODE_COUNT, done + down, SF_TAIL_STEP, length);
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
        const bool spliced =
            count < SF_HEIGHT && ((SF_TAILS && !SF_TAILS_OVERLAP) || SF_REDUCED_RANK > 1);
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
        if (SF_TAILS && (spliced || SF_TAILS_OVERLAP) && row < count) {
            sf_fold_tails(call, strands, row, &splices, stack, done, length);
            return;
        }
    }
}
