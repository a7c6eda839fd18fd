/* Finds each tile's border. Even among bad offsets, a bisection never gives a later tile an earlier
 * segment, so the tiles between them still meet, and check, every offset. */

//! needs groups/segments/units.cl

FUNCTION void sf_main(sf_call *call)
{
    if (sf_launch_lane() > call->args.tile_count)
        return;
    const sf_index tile = (sf_index)sf_launch_lane(), unit = tile << call->args.tile_shift;
    sf_index low = 0, high = call->args.segment_count;
    while (high - low > 1) {
        const sf_index middle = low + (high - low) / 2;
        if (sf_first_unit(call, middle, sf_offset(call, middle)) <= unit)
            low = middle;
        else
            high = middle;
    }
    sf_borders(call)[tile] = low;
    if (tile == 0)
        *sf_spoiled(call) = 0;
}
