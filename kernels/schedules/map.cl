/* The GPU schedule for maps. A lane loads SF_ROUNDS patches before it evaluates the first, so that
 * enough bytes are in flight. */

//! needs parts/patches/elements_patch.cl
//! settings SF_ROUNDS

FUNCTION void sf_main(sf_call *call)
{
    const sf_index first = (sf_index)sf_group() * (SF_GROUP_SIZE * SF_ROUNDS) + sf_lane();
    sf_window windows[SF_ROUNDS];
    sf_patch patches[SF_ROUNDS];
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        const sf_index pack = first + round * SF_GROUP_SIZE;
        sf_move_down(call, &windows[round], 0);
        sf_move_across(call, &windows[round], pack);
        if (pack < call->args.pack_count)
            sf_load_patch(call, windows[round], &patches[round]);
    }
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        if (first + round * SF_GROUP_SIZE >= call->args.pack_count)
            return;
        UNROLL
        for (int across = 0; across < SF_WIDTH; across++)
            if (across < windows[round].width)
                sf_patch_leaf(call, windows[round], &patches[round], 0, across);
        sf_store_patch(call, windows[round], &patches[round]);
    }
}
