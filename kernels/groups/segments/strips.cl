/* The GPU schedule for segments of wide rows. SF_LANES_ACROSS lanes take a whole tile, for a strip
 * of outputs, and fold its pieces one after another in registers. Each lane has SF_WIDTH outputs,
 * which lie that many lanes apart, so the lanes load and store neighbours at any alignment. */

//! needs groups/segments/roots.cl groups/segments/guesses.cl parts/patches/stack.cl
//! settings SF_LANES_ACROSS SF_WIDTH SF_HEIGHT
//! arguments tiles_across:divisor

/* Where most bins are empty, most of the others have no more rows than this. */
#define SF_FEW_ROWS 2

#define SF_READ_ROW(array)                                                                         \
    inputs[down][across].array = *array##_near(call, outputs[across], positions[down], 0, 0);

/* Folds `count` items, from 1 to the constant `height`. The last stands in for any that lack. */
FUNCTION void sf_fold_rows(sf_call *call, const sf_index *outputs, sf_index first, int count,
                           int height, sf_state *roots)
{
    sf_index positions[SF_HEIGHT];
    sf_inputs inputs[SF_HEIGHT][SF_WIDTH];
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++) {
        if (down < height) {
            positions[down] = sf_position_of(call, first + i32_min(down, count - 1));
            UNROLL
            for (int across = 0; across < SF_WIDTH; across++) {
                SF_READ(SF_READ_ROW)
            }
        }
    }
    UNROLL
    for (int across = 0; across < SF_WIDTH; across++) {
        sf_state leaves[8];
        UNROLL
        for (int down = 0; down < SF_HEIGHT; down++)
            if (down < height)
                leaves[down] = sf_leaf_if(call, down == 0 || down < count, &inputs[down][across],
                                          outputs[across], positions[down]);
        roots[across] = sf_fold_eight(leaves, height);
    }
}

FUNCTION void sf_fold_strip_run(sf_call *call, const sf_index *outputs, sf_index first, int count,
                                sf_state *roots)
{
    sf_begin_guessing(call);
    if (count <= SF_FEW_ROWS)
        sf_fold_rows(call, outputs, first, count, SF_FEW_ROWS, roots);
    else
        sf_fold_rows(call, outputs, first, count, SF_HEIGHT, roots);
    if (sf_end_guessing(call))
        return;
    UNROLL
    for (int i = 0; i < SF_WIDTH; i++)
        roots[i] = sf_checked_root(call, outputs[i], first, count);
}

FUNCTION void sf_fold_piece(sf_call *call, sf_piece piece, const sf_index *outputs, sf_state *roots)
{
    sf_stack stack;
    UNROLL
    for (int i = 0; i < SF_WIDTH; i++)
        roots[i] = sf_hole();
    NO_UNROLL
    for (int run = 0, left = piece.length; left > 0; run++, left -= SF_HEIGHT) {
        sf_fold_strip_run(call, outputs, piece.start + run * SF_HEIGHT, i32_min(left, SF_HEIGHT),
                          roots);
        if (piece.length > SF_HEIGHT)
            sf_stack_patch(&stack, run, left <= SF_HEIGHT, roots);
    }
}

FUNCTION void sf_main(sf_call *call)
{
    const i64 task = sf_launch_lane() / SF_LANES_ACROSS;
    if (task >= (i64)call->args.tile_count * call->args.tiles_across.size)
        return;
    const sf_index tile = sf_divide((sf_index)task, call->args.tiles_across);
    const sf_index strip = (sf_index)task - tile * call->args.tiles_across.size;
    const sf_index own =
        strip * (SF_LANES_ACROSS * SF_WIDTH) + (sf_index)(sf_launch_lane() % SF_LANES_ACROSS);
    /* The last output stands in for those past it. */
    sf_index outputs[SF_WIDTH];
    UNROLL
    for (int i = 0; i < SF_WIDTH; i++)
        outputs[i] = sf_min(own + i * SF_LANES_ACROSS, sf_output_count(call) - 1);

    const sf_index first = sf_border(call, tile), last = sf_border(call, tile + 1);
    if (sf_checked_length(call, first) < 0)
        return;
    sf_index start = sf_offset(call, first);
    NO_UNROLL
    for (sf_index segment = first; segment <= last; segment++) {
        const i64 end = sf_given_offset(call, segment + 1);
        if (!sf_check_offset(call, segment + 1, end, start))
            return;
        const sf_piece piece = sf_piece_of(call, tile, segment, start, (sf_index)end);
        start = (sf_index)end;
        if (piece.length < 0)
            continue;
        sf_state roots[SF_WIDTH];
        sf_fold_piece(call, piece, outputs, roots);
        UNROLL
        for (int i = 0; i < SF_WIDTH; i++)
            if (outputs[i] == own + i * SF_LANES_ACROSS)
                sf_emit_piece(call, tile, segment, piece, outputs[i], roots[i]);
    }
}
