/* The schedule for segments on a CPU, and with runs of one element the plainest: a lane takes a
 * whole tile, for SF_WIDTH neighbouring outputs, and folds its pieces one after another. */

FUNCTION void sf_fold_piece(sf_call *call, sf_piece piece, sf_index output, int width,
                            sf_state *roots)
{
    sf_state stacks[SF_WIDTH][SF_DEPTH];
    const int runs = (piece.length + SF_HEIGHT - 1) / SF_HEIGHT;
    for (int run = 0; run < runs - 1; run++)
        for (int i = 0; i < width; i++)
            sf_push(stacks[i], run,
                    sf_run_root(call, output + i, piece.start + run * SF_HEIGHT, SF_HEIGHT), false);

    const int done = (runs - 1) * SF_HEIGHT;
    for (int i = 0; i < width; i++) {
        roots[i] = sf_hole();
        if (runs > 0)
            roots[i] = sf_push(
                stacks[i], runs - 1,
                sf_run_root(call, output + i, piece.start + done, piece.length - done), true);
    }
}

FUNCTION void sf_main(sf_call *call)
{
    if (sf_task() >= (i64)call->plan.tile_count * call->plan.tiles_across.size)
        return;
    const sf_index tile = sf_divide((sf_index)sf_task(), call->plan.tiles_across);
    const sf_index output = ((sf_index)sf_task() - tile * call->plan.tiles_across.size) * SF_WIDTH;
    const int width = SF_WIDTH == 1 ? 1 : (int)sf_min(sf_output_count(call) - output, SF_WIDTH);
    const sf_index first = sf_border(call, tile), last = sf_border(call, tile + 1);
    for (sf_index segment = first; segment <= last + 1; segment++)
        if (sf_checked_length(call, segment) < 0)
            return;

    for (sf_index segment = first; segment <= last; segment++) {
        const sf_piece piece = sf_piece_of(call, tile, segment, sf_offset(call, segment),
                                           sf_offset(call, segment + 1));
        if (piece.length < 0)
            continue;
        sf_state roots[SF_WIDTH];
        sf_fold_piece(call, piece, output, width, roots);
        for (int i = 0; i < width; i++)
            sf_emit_piece(call, tile, segment, piece, output + i, roots[i]);
    }
}
