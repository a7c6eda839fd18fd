/* Folds the roots that long segments left, SF_MERGED at a time and in place, so that after each
 * pass they lie that many times further apart. Each root has args.lanes_across lanes, which share
 * out its outputs, and work only if it is the first of such a set. */

//! needs groups/segments/roots.cl
//! settings SF_MERGED
//! arguments stride lanes_across:divisor

/* The root of `count` roots, `args.stride` tiles apart. */
FUNCTION sf_state sf_fold_roots(const sf_call *call, sf_index tile, bool first_piece,
                                sf_index output, int count)
{
    sf_state eighths[8];
    NO_UNROLL
    for (int first = 0; first < count; first += 8) {
        sf_state nodes[8];
        UNROLL
        for (int i = 0; i < 8; i++) {
            const int root = i32_min(first + i, count - 1);
            nodes[i] =
                *sf_root(call, tile + root * call->args.stride, first_piece && root == 0, output);
        }
        eighths[first / 8] = sf_fold_eight(nodes, count - first);
    }
    return sf_fold_eight(eighths, (count + 7) / 8);
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_index lanes = call->args.lanes_across.size, stride = call->args.stride;
    if (sf_launch_lane() >= 2 * (i64)call->args.tile_count * lanes || *sf_spoiled(call))
        return;
    const sf_index number = sf_divide((sf_index)sf_launch_lane(), call->args.lanes_across);
    const sf_index tile = number / 2;
    const bool first_piece = number % 2;

    const sf_index segment = sf_border(call, tile + first_piece);
    const sf_index start = sf_offset(call, segment), end = sf_offset(call, segment + 1);
    const sf_piece piece = sf_piece_of(call, tile, segment, start, end);
    if (piece.length <= 0 || (piece.number == 0) != first_piece ||
        (piece.number & ((i64)stride * SF_MERGED - 1)) != 0)
        return;
    const sf_index roots = ((end - piece.start - 1) >> sf_piece_shift(call)) / stride + 1;
    if (roots == 1)
        return;

    NO_UNROLL
    for (sf_index output = (sf_index)sf_launch_lane() - number * lanes;
         output < sf_output_count(call); output += lanes) {
        const sf_state root =
            sf_fold_roots(call, tile, first_piece, output, (int)sf_min(roots, SF_MERGED));
        if (first_piece && roots <= SF_MERGED)
            sf_store_results(call, output, segment, root, end - start);
        else
            *sf_root(call, tile, first_piece, output) = root;
    }
}
