/* Finds each tile's border. Even among bad offsets, this search never gives a later tile an earlier
 * segment, so the tiles between them still meet, and check, every offset.
 *
 * Each step waits for memory, so it probes several offsets at once. */

//! needs groups/segments/units.cl

#define SF_PARTS_PER_STEP 8

FUNCTION void sf_main(sf_call *call)
{
    if (sf_launch_lane() > call->args.tile_count)
        return;
    const sf_index tile = (sf_index)sf_launch_lane(), unit = tile << call->args.tile_shift;
    sf_index low = 0, high = call->args.segment_count;
    while (high - low > 1) {
        const sf_index part = (high - low - 1) / SF_PARTS_PER_STEP + 1;
        int passed = 0;
        UNROLL
        for (int i = 1; i < SF_PARTS_PER_STEP; i++) {
            const sf_index probe = sf_min(low + i * part, high);
            const bool has_begun = sf_first_unit(call, probe, sf_offset(call, probe)) <= unit;
            passed += has_begun & (probe < high) & (passed == i - 1);
        }
        low += passed * part;
        high = sf_min(low + part, high);
    }
    sf_borders(call)[tile] = low;
    if (tile == 0)
        *sf_spoiled(call) = 0;
}
