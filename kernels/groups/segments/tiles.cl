/* The GPU schedule for segments. A group takes one tile, for a few neighbouring outputs.
 *
 *   1. Lanes take the units in turn, and leave each run's root in local memory.
 *   2. Level by level, every eight nodes that make a whole subtree are folded into the first.
 *   3. A lane for each segment folds what is left: up to seven nodes from each level. */

//! needs groups/segments/roots.cl groups/segments/runs.cl groups/segments/chart.cl

#define SF_SHARES
typedef struct {
    sf_state nodes[SF_SPREAD(2 * SF_TILE_NODES)]; /* By unit, and then by output. */
    sf_cuts cuts;
    sf_chart chart;
} sf_shared;

/* A task is a row, which is a unit or a segment, for one of the tile's outputs. */
FUNCTION int sf_row(const sf_call *call, int task)
{
    return SF_ONE_OUTPUT ? task : (int)sf_divide(task, call->args.tile_width);
}

FUNCTION bool sf_has_output(const sf_call *call, sf_tile tile, int across)
{
    return SF_ONE_OUTPUT || tile.first_output + across < sf_output_count(call);
}

/* The only piece of this tile that a unit can be in. */
FUNCTION sf_piece sf_piece_at(const sf_call *call, LOCAL const sf_shared *shared, sf_tile tile,
                              int unit)
{
    return sf_tile_piece(call, &shared->cuts, tile, sf_charted_segment(call, &shared->chart, unit));
}

/* The first unit that is no part of an earlier tile's piece, or else the number of units. */
FUNCTION int sf_first_own_unit(const sf_call *call, LOCAL const sf_cuts *cuts, sf_tile tile)
{
    const sf_piece first = sf_tile_piece(call, cuts, tile, 0);
    if (first.length > 0)
        return first.unit;
    return (int)sf_min(sf_max(sf_beginning(call, cuts, tile, 1), 0), sf_tile_units(call));
}

/* Returns the unit after the last that any level above will need. */
FUNCTION int sf_fold_runs(sf_call *call, LOCAL sf_shared *shared, sf_tile tile)
{
    LOCAL const sf_cuts *cuts = &shared->cuts;
    int begin = 0, end = tile.segment_count;
    if (!tile.single_runs) {
        const sf_piece last = sf_piece_at(call, shared, tile, SF_TILE_NODES);
        begin = sf_first_own_unit(call, cuts, tile);
        end = last.length >= 0 ? last.unit + sf_run_count(last) : 0;
    }

    NO_UNROLL
    for (int task = begin * tile.width + sf_lane(); task < end * tile.width;
         task += SF_GROUP_SIZE) {
        const int row = sf_row(call, task), across = task - row * tile.width;
        const int segment = tile.single_runs ? row : sf_charted_segment(call, &shared->chart, row);
        const sf_index beginning = sf_beginning(call, cuts, tile, segment);
        const sf_index unit = tile.single_runs ? beginning : row;
        const sf_index first = cuts->offsets[segment] + (unit - beginning) * SF_HEIGHT;
        const sf_index left = cuts->offsets[segment + 1] - first;
        const bool is_own = !tile.single_runs || (unit >= 0 && unit < sf_tile_units(call));
        if (left > 0 && is_own && sf_has_output(call, tile, across))
            shared->nodes[SF_SPREAD((int)unit * tile.width + across)] = sf_run_root(
                call, tile.first_output + across, 0, first, (int)sf_min(left, SF_HEIGHT));
    }
    return tile.few_runs ? 0 : end;
}

/* The root of `count` nodes, `stride` entries apart, and then of `last` if it `follows`. */
FUNCTION sf_state sf_fold_nodes(LOCAL const sf_shared *shared, int first, int stride, int count,
                                bool follows, sf_state last)
{
    sf_state nodes[8];
    UNROLL
    for (int i = 0; i < 8; i++) {
        nodes[i] = last;
        if (i < count)
            nodes[i] = shared->nodes[SF_SPREAD(first + i * stride)];
    }
    return sf_fold_eight(nodes, count + follows);
}

/* A subtree of `span` units holds exactly one whose number is a multiple of `span`. */
FUNCTION void sf_fold_level(const sf_call *call, LOCAL sf_shared *shared, sf_tile tile, int span,
                            int end)
{
    NO_UNROLL
    for (int task = sf_lane(); sf_row(call, task) * span < end; task += SF_GROUP_SIZE) {
        const int row = sf_row(call, task), across = task - row * tile.width;
        const sf_piece piece = sf_piece_at(call, shared, tile, row * span);
        const int run = (row * span - piece.unit) & -span;
        const int first = (piece.unit + run) * tile.width + across;
        if (run >= 0 && (run + span - 1) * SF_HEIGHT < piece.length &&
            sf_has_output(call, tile, across)) {
            const sf_state root =
                sf_fold_nodes(shared, first, span / 8 * tile.width, 8, false, sf_hole());
            shared->nodes[SF_SPREAD(first)] = root;
        }
    }
}

FUNCTION void sf_finish_pieces(const sf_call *call, LOCAL const sf_shared *shared, sf_tile tile)
{
    NO_UNROLL
    for (int task = sf_lane(); task < tile.segment_count * tile.width; task += SF_GROUP_SIZE) {
        const int segment = sf_row(call, task), across = task - segment * tile.width;
        const sf_piece piece = sf_tile_piece(call, &shared->cuts, tile, segment);
        if (piece.length < 0 || !sf_has_output(call, tile, across))
            continue;
        const int runs = sf_run_count(piece);
        sf_state root = sf_hole();
        if (runs == 1)
            root = shared->nodes[SF_SPREAD(piece.unit * tile.width + across)];
        NO_UNROLL
        for (int shift = 0; runs > 1 && runs >> shift != 0; shift += 3) {
            const int unit = piece.unit + (runs & -(8 << shift));
            root = sf_fold_nodes(shared, unit * tile.width + across, tile.width << shift,
                                 runs >> shift & 7, (runs & ((1 << shift) - 1)) != 0, root);
        }
        sf_emit_piece(call, tile.number, tile.first_segment + segment, piece,
                      tile.first_output + across, root);
    }
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_tile tile = sf_open_tile(call, &shared->cuts);
    if (!tile.single_runs)
        sf_draw_chart(call, &shared->cuts, tile, &shared->chart);
    sf_barrier();
    const int end = sf_fold_runs(call, shared, tile);
    sf_barrier();
    for (int span = 8; span <= sf_tile_units(call); span *= 8) {
        sf_fold_level(call, shared, tile, span, end);
        sf_barrier();
    }
    sf_finish_pieces(call, shared, tile);
}
