/* The GPU schedule for segments. A group takes one tile, for a few neighbouring outputs.
 *
 *   1. Lanes take the units in turn, and leave each run's root in local memory.
 *   2. Level by level, every eight nodes that make a whole subtree are folded into the first.
 *   3. A lane for each segment folds what is left: up to seven nodes from each level. */

//! needs groups/segments/roots.cl groups/segments/runs.cl
//! settings SF_TILE_NODES SF_ONE_OUTPUT
//! arguments tiles_across:divisor tile_width:divisor

#define SF_SHARES
typedef struct {
    sf_state nodes[SF_SPREAD(2 * SF_TILE_NODES)]; /* By unit, and then by output. */
    sf_index offsets[SF_TILE_NODES + 2];          /* Of the tile's segments. */
    u32 worst;
} sf_shared;

/* What a tile's offsets can show, from best to worst. */
enum { SF_SINGLE_RUNS, SF_SEVERAL_RUNS, SF_BAD_OFFSETS };

typedef struct {
    sf_index number;
    sf_index first_segment, first_output;
    int segment_count; /* 0 if any of their offsets is bad. */
    int width;         /* Outputs side by side, some of which may be past the last. */
    bool single_runs;  /* No segment has more, so lanes can take segments instead of units. */
} sf_tile;

/* A task is a row, which is a unit or a segment, for one of the tile's outputs. */
FUNCTION int sf_row(const sf_call *call, int task)
{
    return SF_ONE_OUTPUT ? task : (int)sf_divide(task, call->args.tile_width);
}

FUNCTION bool sf_has_output(const sf_call *call, sf_tile tile, int across)
{
    return SF_ONE_OUTPUT || tile.first_output + across < sf_output_count(call);
}

FUNCTION sf_piece sf_tile_piece(const sf_call *call, LOCAL const sf_shared *shared, sf_tile tile,
                                int segment)
{
    return sf_piece_of(call, tile.number, tile.first_segment + segment, shared->offsets[segment],
                       shared->offsets[segment + 1]);
}

/* The only piece of this tile that a unit can be in. Units past the tile go with its last. */
FUNCTION sf_piece sf_piece_at(const sf_call *call, LOCAL const sf_shared *shared, sf_tile tile,
                              int unit)
{
    const int units = 1 << call->args.tile_shift;
    const sf_index wanted = tile.number * units + i32_min(unit, units - 1) - tile.first_segment;
    int segment = 0;
    for (int left = tile.segment_count; left > 1; left -= left >> 1) {
        const int next = segment + (left >> 1);
        if (sf_first_unit(call, next, shared->offsets[next]) <= wanted)
            segment = next;
    }
    return sf_tile_piece(call, shared, tile, segment);
}

FUNCTION int sf_run_count(sf_piece piece)
{
    return (u32)(piece.length + SF_HEIGHT - 1) / SF_HEIGHT;
}

FUNCTION sf_tile sf_open_tile(const sf_call *call, LOCAL sf_shared *shared)
{
    sf_tile tile;
    tile.width = SF_ONE_OUTPUT ? 1 : (int)call->args.tile_width.size;
    tile.number = sf_divide(sf_group(), call->args.tiles_across);
    tile.first_output = (sf_group() - tile.number * call->args.tiles_across.size) * tile.width;
    tile.first_segment = sf_border(call, tile.number);
    const sf_index count = sf_border(call, tile.number + 1) - tile.first_segment + 1;
    if (sf_lane() == 0)
        shared->worst = SF_SINGLE_RUNS;
    sf_barrier();

    /* Only bad offsets can crowd more segments into a tile than there is room for. */
    u32 worst = SF_SINGLE_RUNS;
    for (sf_index i = sf_lane(); i <= count; i += SF_GROUP_SIZE) {
        const i64 length = sf_checked_length(call, tile.first_segment + i);
        worst = u32_max(worst, length < 0 ? SF_BAD_OFFSETS : i > 0 && length > SF_HEIGHT);
        if (i < SF_TILE_NODES + 2)
            shared->offsets[i] = (sf_index)sf_given_offset(call, tile.first_segment + i);
    }
    if (worst != SF_SINGLE_RUNS)
        sf_atomic_max(&shared->worst, worst);
    sf_barrier();
    tile.segment_count = shared->worst == SF_BAD_OFFSETS ? 0 : (int)count;
    tile.single_runs = shared->worst != SF_SEVERAL_RUNS;
    return tile;
}

/* Returns the unit after the last that any level above will need. */
FUNCTION int sf_fold_runs(sf_call *call, LOCAL sf_shared *shared, sf_tile tile)
{
    int begin = 0, end = tile.segment_count;
    if (!tile.single_runs) {
        const sf_piece first = sf_tile_piece(call, shared, tile, 0);
        const sf_piece last = sf_piece_at(call, shared, tile, SF_TILE_NODES);
        begin = first.length > 0 ? first.unit : 0;
        end = last.length >= 0 ? last.unit + sf_run_count(last) : 0;
    }

    NO_UNROLL
    for (int task = begin * tile.width + sf_lane(); task < end * tile.width;
         task += SF_GROUP_SIZE) {
        const int row = sf_row(call, task), across = task - row * tile.width;
        const sf_piece piece = tile.single_runs ? sf_tile_piece(call, shared, tile, row)
                                                : sf_piece_at(call, shared, tile, row);
        const int unit = tile.single_runs ? piece.unit : row;
        const int skipped = (unit - piece.unit) * SF_HEIGHT;
        if (skipped >= 0 && skipped < piece.length && sf_has_output(call, tile, across))
            shared->nodes[SF_SPREAD(unit * tile.width + across)] =
                sf_run_root(call, tile.first_output + across, 0, piece.start + skipped,
                            i32_min(piece.length - skipped, SF_HEIGHT));
    }
    return tile.single_runs ? 0 : end;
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
        const sf_piece piece = sf_tile_piece(call, shared, tile, segment);
        if (piece.length < 0 || !sf_has_output(call, tile, across))
            continue;
        const int runs = sf_run_count(piece);
        sf_state root = sf_hole();
        NO_UNROLL
        for (int shift = 0; runs >> shift != 0; shift += 3) {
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
    const sf_tile tile = sf_open_tile(call, shared);
    const int end = sf_fold_runs(call, shared, tile);
    sf_barrier();
    for (int span = 8; span <= 1 << call->args.tile_shift; span *= 8) {
        sf_fold_level(call, shared, tile, span, end);
        sf_barrier();
    }
    sf_finish_pieces(call, shared, tile);
}
