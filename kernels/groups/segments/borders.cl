/* Finds each tile's border. Even among bad offsets, a bisection never gives a later tile an earlier
 * segment, so the tiles between them still meet, and check, every offset. */

FUNCTION void sf_main(sf_call *call)
{
    if (sf_task() > call->plan.tile_count)
        return;
    const sf_index tile = (sf_index)sf_task(), slot = tile << call->plan.tile_shift;
    sf_index low = 0, high = call->plan.segment_count;
    while (high - low > 1) {
        const sf_index middle = low + (high - low) / 2;
        if (sf_first_slot(call, middle, sf_offset(call, middle)) <= slot)
            low = middle;
        else
            high = middle;
    }
    sf_borders(call)[tile] = low;
    if (tile == 0)
        *sf_spoiled(call) = 0;
}
