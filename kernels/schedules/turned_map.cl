/* The GPU schedule for a map whose arrays disagree on which axis is contiguous, as in x + x.T. One
 * such axis runs across, and the other down. A lane takes a patch that is a vector long each way,
 * and so turns it in its registers. A group takes 16 by 16 patches. A warp takes 8 of them the way
 * that the output runs, which is down if SF_LANES_RUN_DOWN, and 4 the other way. Groups follow each
 * other the same way, so that two halves of a sector are written at nearly the same time. */

//! needs parts/patches/elements_patch.cl
//! settings SF_LANES_RUN_DOWN
//! arguments tiles_along:divisor

FUNCTION void sf_main(sf_call *call)
{
    const u32 lane = sf_lane();
    const sf_index tile_row = sf_divide(sf_group(), call->args.tiles_along);
    const sf_index tile = sf_group() - tile_row * call->args.tiles_along.size;
    const sf_index along = tile * 16 + (int)(lane % 8 + lane / 32 % 2 * 8);
    const sf_index aside = tile_row * 16 + (int)(lane / 8 % 4 + lane / 64 * 4);
    const sf_index pack = SF_LANES_RUN_DOWN ? aside : along;
    const sf_index number = SF_LANES_RUN_DOWN ? along : aside;
    if (pack >= call->args.pack_count || number >= sf_patch_count(call))
        return;

    sf_window window;
    sf_move_across(call, &window, pack);
    sf_move_down(call, &window, number);
    sf_patch patch;
    sf_load_patch(call, window, &patch);
    UNROLL
    for (int i = 0; i < SF_HEIGHT * SF_WIDTH; i++)
        if (i / SF_WIDTH < window.height && i % SF_WIDTH < window.width)
            sf_patch_leaf(call, window, &patch, i / SF_WIDTH, i % SF_WIDTH);
    sf_store_patch(call, window, &patch);
}
