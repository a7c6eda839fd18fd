/* A stable radix sort, from the lowest digit up. Each digit takes three launches, so that no group
 * waits for another:
 *
 *   1. count.cl counts the digits in each stretch of the items, and notes how far the counts had
 * got at the start of each of the stretch's tiles.
 *   2. prefix.cl turns the stretches' counts into running totals.
 *   3. scatter.cl or serial.cl moves the items, a tile to a group. Groups that run together then
 *      write beside each other, and fill whole sectors before the cache lets them go. */

//! needs parts/prefix.cl
//! settings SF_RADIX
//! arguments tile_table:i64 stretch_table:i64 tile_count stretch_count stretch_tiles:divisor

/* The row after the last stretch's holds the totals. */
FUNCTION GLOBAL sf_index *sf_stretch_row(const sf_call *call, sf_index stretch)
{
    return (GLOBAL sf_index *)sf_scratch(call, call->args.stretch_table) + (i64)stretch * SF_RADIX;
}

FUNCTION GLOBAL u32 *sf_tile_row(const sf_call *call, sf_index tile)
{
    return (GLOBAL u32 *)sf_scratch(call, call->args.tile_table) + (i64)tile * SF_RADIX;
}

FUNCTION sf_index sf_digit_total(const sf_call *call, int digit)
{
    return sf_stretch_row(call, call->args.stretch_count)[digit];
}

/* How many items with this digit the earlier tiles have. */
FUNCTION sf_index sf_earlier_count(const sf_call *call, sf_index tile, int digit)
{
    return sf_stretch_row(call, sf_divide(tile, call->args.stretch_tiles))[digit] +
           sf_tile_row(call, tile)[digit];
}

/* As sf_group_prefix(), for counts that may pass 32 bits. It leaves `space` ready for reuse. */
FUNCTION sf_index sf_index_prefix(const sf_call *call, LOCAL sf_prefix_space *space, sf_index count,
                                  sf_index *total)
{
    const int low_bits = SF_INDEX_BITS == 32 ? 0 : 20;
    u32 high_total, low_total = 0, low = 0;
    const u32 high = sf_group_prefix(call, space, (u32)(count >> low_bits), &high_total);
    sf_barrier();
#if SF_INDEX_BITS > 32
    low = sf_group_prefix(call, space, (u32)count & ((1u << low_bits) - 1), &low_total);
    sf_barrier();
#endif
    *total = ((sf_index)high_total << low_bits) + low_total;
    return ((sf_index)high << low_bits) + low;
}
