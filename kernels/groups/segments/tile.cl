/* A group's view of its tile, which has at most SF_TILE_NODES units. */

//! needs groups/segments/units.cl
//! settings SF_TILE_NODES SF_ONE_OUTPUT SF_HEIGHT
//! arguments tiles_across:divisor tile_width:divisor

/* Its part of local memory. */
typedef struct {
    sf_index offsets[SF_TILE_NODES + 2]; /* Of the tile's segments. */
    u32 worst;
} sf_cuts;

/* What a tile's offsets can show, from best to worst. */
enum { SF_SINGLE_RUNS, SF_FEW_RUNS, SF_MANY_RUNS, SF_BAD_OFFSETS };

typedef struct {
    sf_index number;
    sf_index first_segment, first_output;
    int segment_count; /* 0 if any of their offsets is bad. */
    int width;         /* Outputs side by side, some of which may be past the last. */
    bool single_runs;  /* No segment has more, so lanes can take segments instead of units. */
    bool few_runs;     /* No segment has eight. */
} sf_tile;

FUNCTION int sf_tile_units(const sf_call *call) { return 1 << call->args.tile_shift; }

/* The unit at which one of the tile's segments begins, counted from the tile's first. */
FUNCTION sf_index sf_beginning(const sf_call *call, LOCAL const sf_cuts *cuts, sf_tile tile,
                               int segment)
{
    return sf_first_unit(call, segment, cuts->offsets[segment]) +
           (tile.first_segment - tile.number * sf_tile_units(call));
}

FUNCTION sf_piece sf_tile_piece(const sf_call *call, LOCAL const sf_cuts *cuts, sf_tile tile,
                                int segment)
{
    return sf_piece_of(call, tile.number, tile.first_segment + segment, cuts->offsets[segment],
                       cuts->offsets[segment + 1]);
}

/* The only segment of this tile that a unit can be in. Units past the tile go with its last. */
FUNCTION int sf_segment_at(const sf_call *call, LOCAL const sf_cuts *cuts, sf_tile tile, int unit)
{
    const int wanted = i32_min(unit, sf_tile_units(call) - 1);
    int segment = 0;
    for (int left = tile.segment_count; left > 1; left -= left >> 1) {
        const int next = segment + (left >> 1);
        if (sf_beginning(call, cuts, tile, next) <= wanted)
            segment = next;
    }
    return segment;
}

FUNCTION int sf_run_count(sf_piece piece)
{
    return (u32)(piece.length + SF_HEIGHT - 1) / SF_HEIGHT;
}

FUNCTION sf_tile sf_open_tile(const sf_call *call, LOCAL sf_cuts *cuts)
{
    sf_tile tile;
    tile.width = SF_ONE_OUTPUT ? 1 : (int)call->args.tile_width.size;
    tile.number = sf_divide(sf_group(), call->args.tiles_across);
    tile.first_output = (sf_group() - tile.number * call->args.tiles_across.size) * tile.width;
    tile.first_segment = sf_border(call, tile.number);
    const sf_index count = sf_border(call, tile.number + 1) - tile.first_segment + 1;
    if (sf_lane() == 0)
        cuts->worst = SF_SINGLE_RUNS;
    sf_barrier();

    /* Only bad offsets can crowd more segments into a tile than there is room for. */
    u32 worst = SF_SINGLE_RUNS;
    for (sf_index i = sf_lane(); i <= count; i += SF_GROUP_SIZE) {
        const i64 length = sf_checked_length(call, tile.first_segment + i);
        const u32 runs = i > 0 ? (length > SF_HEIGHT) + (length > 7 * SF_HEIGHT) : SF_SINGLE_RUNS;
        worst = u32_max(worst, length < 0 ? SF_BAD_OFFSETS : runs);
        if (i < SF_TILE_NODES + 2)
            cuts->offsets[i] = (sf_index)sf_given_offset(call, tile.first_segment + i);
    }
    if (worst != SF_SINGLE_RUNS)
        sf_atomic_max(&cuts->worst, worst);
    sf_barrier();
    tile.segment_count = cuts->worst == SF_BAD_OFFSETS ? 0 : (int)count;
    tile.few_runs = cuts->worst != SF_MANY_RUNS;
    tile.single_runs = tile.few_runs && cuts->worst != SF_FEW_RUNS;
    return tile;
}
