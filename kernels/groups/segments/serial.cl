/* The schedule for segments on a CPU, and with runs of one element the plainest: a lane takes a
 * whole tile, for one pack of outputs, and folds its pieces one after another. */

//! needs groups/segments/roots.cl groups/segments/runs.cl
//! settings SF_DEPTH
//! arguments tiles_across:divisor

/* As sf_push(), for the `width` nodes of a whole pack at once, in loops that become vector code.
 * The `last` nodes are replaced by the roots. */
FUNCTION void sf_push_pack(sf_state (*stack)[SF_WIDTH], int number, sf_state *nodes, int width,
                           bool last)
{
    int level = 0;
    for (; last ? number != 0 : number & 1; number >>= 1, level++)
        if (number & 1)
            for (int i = 0; i < width; i++)
                nodes[i] = sf_join(stack[level][i], nodes[i]);
    if (!last)
        for (int i = 0; i < width; i++)
            stack[level][i] = nodes[i];
}

FUNCTION void sf_fold_piece(sf_call *call, sf_piece piece, sf_window pack, sf_state *roots)
{
    sf_state stack[SF_DEPTH][SF_WIDTH];
    if (piece.length == 0)
        for (int i = 0; i < pack.width; i++)
            roots[i] = sf_hole();
    for (int done = 0; done < piece.length; done += SF_HEIGHT) {
        const int left = piece.length - done;
        /* A whole run of eight has no tests left in it, so the loop across becomes vector code. */
        if (SF_WIDTH > 1 && left >= SF_HEIGHT)
            for (int i = 0; i < pack.width; i++)
                roots[i] = sf_run_root(call, pack.output, i, piece.start + done, SF_HEIGHT);
        else
            for (int i = 0; i < pack.width; i++)
                roots[i] =
                    sf_run_root(call, pack.output, i, piece.start + done, i32_min(left, SF_HEIGHT));
        sf_push_pack(stack, done / SF_HEIGHT, roots, pack.width, left <= SF_HEIGHT);
    }
}

FUNCTION void sf_main(sf_call *call)
{
    if (sf_launch_lane() >= (i64)call->args.tile_count * call->args.tiles_across.size)
        return;
    const sf_index tile = sf_divide((sf_index)sf_launch_lane(), call->args.tiles_across);
    sf_window pack;
    sf_move_across(call, &pack, (sf_index)sf_launch_lane() - tile * call->args.tiles_across.size);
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
        sf_fold_piece(call, piece, pack, roots);
        for (int i = 0; i < pack.width; i++)
            sf_emit_piece(call, tile, segment, piece, pack.output + i, roots[i]);
    }
}
