/* A chart finds a unit's segment with no search. It has an entry for every eight of a tile's units:
 * the first one's segment, above a bit for each of the others at which the next segment begins. */

//! needs groups/segments/tile.cl

typedef struct {
    u32 entries[(SF_TILE_NODES + 7) / 8];
} sf_chart;

FUNCTION void sf_draw_chart(const sf_call *call, LOCAL const sf_cuts *cuts, sf_tile tile,
                            LOCAL sf_chart *chart)
{
    NO_UNROLL
    for (int first = 8 * sf_lane(); first < sf_tile_units(call); first += 8 * SF_GROUP_SIZE) {
        int segment = sf_segment_at(call, cuts, tile, first);
        u32 entry = segment << 8;
        UNROLL
        for (int i = 1; i < 8; i++) {
            const bool begins = (sf_beginning(call, cuts, tile, segment + 1) <= first + i) &
                                (segment + 1 < tile.segment_count);
            segment += begins;
            entry |= begins << i;
        }
        chart->entries[first / 8] = entry;
    }
}

/* As sf_segment_at(). */
FUNCTION int sf_charted_segment(const sf_call *call, LOCAL const sf_chart *chart, int unit)
{
    const u32 own = i32_min(unit, sf_tile_units(call) - 1), entry = chart->entries[own / 8];
    return (int)(entry >> 8) + sf_count_ones(entry << (31 - own % 8));
}
