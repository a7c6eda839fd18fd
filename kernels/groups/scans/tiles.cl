/* The GPU schedule. A group takes one task, and has a lane for each unit of its tile.
 *
 * Runs start anywhere, so a lane could not move its own between registers and global memory in
 * whole sectors. Instead each team of SF_HEIGHT lanes moves its runs together, one run at a time
 * and an element to a lane, through rows of local memory:
 *
 *   1. Each lane finds its run, and the teams load the runs' leaves.
 *   2. Each lane folds its row, and the group sweeps each piece's runs up to subtrees.
 *   3. Each lane joins the subtrees before its run, scans its row, and leaves its outputs there.
 *   4. The teams store the outputs.
 *
 * The last piece can run on through the next tile, so a lane may have a second run, in a second
 * round. Every element is read before any is written, so an output may be an input. */

//! needs groups/scans/pieces.cl groups/segments/tile.cl groups/segments/items.cl
//! needs parts/scans/sweeps.cl parts/scans/prefixes.cl

#define SF_ROWS (2 * SF_GROUP_SIZE)
#define SF_READ_ITEM(array) inputs[i].array = *array##_near(call, output, positions[i], 0, 0);
#define SF_STAGE_OUTPUT(array) entries[i].outputs.array = outputs.array;
#define SF_STORE_OUTPUT(array) *array##_near(call, output, position, 0, 0) = entry->outputs.array;

typedef union {
    sf_state leaf;
    struct {
        SF_FINISHED(SF_DECLARE_STORED)
    } outputs;
} sf_staged;

/* The items of a run. The count is not positive if the unit has none. */
typedef struct {
    sf_index first, count;
} sf_items;

#define SF_SHARES
typedef struct {
    sf_items items[SF_ROWS];
    sf_staged entries[SF_ROWS][SF_HEIGHT + 1]; /* The spare one spreads the rows over the banks. */
    sf_state subtrees[SF_ROWS];                /* The largest that ends with each run. */
    sf_cuts cuts;
} sf_shared;

typedef struct {
    sf_piece piece;
    int number; /* In its piece, or -1 if the unit has no run. */
} sf_run;

FUNCTION int sf_own_row(int round) { return round * SF_GROUP_SIZE + sf_lane(); }

FUNCTION int sf_team_row(void) { return sf_lane() & -SF_HEIGHT; }

FUNCTION sf_run sf_enter_run(LOCAL sf_shared *shared, int round, sf_piece piece, int unit)
{
    const int number = unit - piece.unit;
    const int count = number < 0 ? 0 : i32_min(piece.length - number * SF_HEIGHT, SF_HEIGHT);
    shared->items[sf_own_row(round)].first = piece.start + number * SF_HEIGHT;
    shared->items[sf_own_row(round)].count = count;
    const sf_run run = {piece, count > 0 ? number : -1};
    return run;
}

/* All the loads come first, so that none waits behind the caller's code. What lies past a run's end
 * affects no prefix inside it. */
FUNCTION void sf_load_rows(sf_call *call, LOCAL sf_shared *shared, sf_index output, int first_row)
{
    const int down = sf_lane() % SF_HEIGHT;
    sf_inputs inputs[SF_HEIGHT] = {0};
    sf_index positions[SF_HEIGHT];
    UNROLL
    for (int i = 0; i < SF_HEIGHT; i++) {
        const sf_items items = shared->items[first_row + i];
        positions[i] = -1;
        if (down < items.count) {
            positions[i] = sf_position_of(call, items.first + down);
            SF_READ(SF_READ_ITEM)
        }
    }
    UNROLL
    for (int i = 0; i < SF_HEIGHT; i++) {
        sf_state leaf = sf_hole();
        sf_outputs no_maps;
        if (!SF_USER_CODE || positions[i] >= 0)
            sf_evaluate(call, &inputs[i], output, positions[i], &leaf, &no_maps);
        shared->entries[first_row + i][down].leaf = leaf;
    }
}

FUNCTION void sf_store_rows(const sf_call *call, LOCAL const sf_shared *shared, sf_index output,
                            int first_row)
{
    const int down = sf_lane() % SF_HEIGHT;
    UNROLL
    for (int i = 0; i < SF_HEIGHT; i++) {
        const sf_items items = shared->items[first_row + i];
        LOCAL const sf_staged *entry = &shared->entries[first_row + i][down];
        if (down < items.count) {
            const sf_index position = sf_position_of(call, items.first + down);
            SF_FINISHED(SF_STORE_OUTPUT)
        }
    }
}

FUNCTION void sf_sweep_row(LOCAL const sf_shared *shared, int row, sf_state *nodes)
{
    UNROLL
    for (int i = 0; i < SF_HEIGHT; i++)
        nodes[i + 1] = shared->entries[row][i].leaf;
    sf_sweep_up(nodes, SF_HEIGHT);
}

/* Gives the prefixes before and after a run, which share all their subtrees but the last few. */
FUNCTION void sf_link_run(const sf_call *call, LOCAL const sf_shared *shared, sf_task task, int row,
                          sf_run run, sf_state *before, sf_state *after)
{
    sf_state common = *before = sf_carry_into(call, task, run.piece);
    UNROLL
    for (int span = SF_GROUP_SIZE / 2; span > 0; span /= 2) {
        if (run.number & span)
            *before = sf_join(*before, shared->subtrees[row - (run.number & (span - 1)) - 1]);
        if (run.number & (run.number + 1) & span)
            common = *before;
    }
    *after = sf_ends_in_carry(call, run.piece, run.number) ? *sf_carry(call, task, 0)
                                                           : sf_join(common, shared->subtrees[row]);
}

FUNCTION void sf_finish_row(const sf_call *call, LOCAL sf_shared *shared, sf_task task, int row,
                            sf_run run)
{
    sf_state nodes[SF_HEIGHT + 1];
    sf_sweep_row(shared, row, nodes);
    sf_link_run(call, shared, task, row, run, &nodes[0], &nodes[SF_HEIGHT]);
    sf_sweep_down(nodes, SF_HEIGHT - 1);
    const sf_index rank = (run.piece.number << sf_piece_shift(call)) + run.number * SF_HEIGHT;
    LOCAL sf_staged *entries = shared->entries[row];
    UNROLL
    for (int i = 0; i < SF_HEIGHT; i++) {
        if (SF_USER_CODE && i >= shared->items[row].count)
            continue;
        const sf_outputs outputs = sf_finish_prefix(call, rank + i, nodes[i], nodes[i + 1]);
        SF_FINISHED(SF_STAGE_OUTPUT)
    }
}

/* Finds this lane's two runs, and returns the number of rows in use. Rows count the units from the
 * tile's first piece on, so that few lanes have a second run. Where each segment is a single run
 * they count the segments, so that no row between those is idle. */
FUNCTION int sf_enter_runs(const sf_call *call, LOCAL sf_shared *shared, sf_tile tile, sf_run *runs)
{
    LOCAL const sf_cuts *cuts = &shared->cuts;
    runs[0].number = runs[1].number = -1;
    if (tile.segment_count == 0)
        return 0;
    /* The first segment may have ended its pieces, and the last may begin in the next tile. */
    sf_piece head = sf_tile_piece(call, cuts, tile, 0);
    sf_piece tail = sf_tile_piece(call, cuts, tile, tile.segment_count - 1);
    const int first = head.length < 0, end = tile.segment_count - (tail.length < 0);
    if (tile.single_runs) {
        const int segment = first + sf_lane();
        sf_piece own = sf_tile_piece(call, cuts, tile, i32_min(segment, tile.segment_count - 1));
        own.length = segment < end ? own.length : 0;
        runs[0] = sf_enter_run(shared, 0, own, own.unit);
        return end - first;
    }
    if (head.length < 0 && tile.segment_count > 1)
        head = sf_tile_piece(call, cuts, tile, 1);
    if (tail.length < 0 && tile.segment_count > 1)
        tail = sf_tile_piece(call, cuts, tile, tile.segment_count - 2);
    if (tail.length < 0)
        return 0;

    const int unit = head.unit + sf_lane();
    const int segment = sf_segment_at(call, cuts, tile, unit);
    runs[0] = sf_enter_run(shared, 0, sf_tile_piece(call, cuts, tile, segment), unit);
    runs[1] = sf_enter_run(shared, 1, tail, unit + SF_GROUP_SIZE);
    return tail.unit + sf_run_count(tail) - head.unit;
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_tile tile = sf_open_tile(call, &shared->cuts);
    const sf_task task = {tile.number, tile.first_output};
    sf_run runs[2];
    const int rows = sf_enter_runs(call, shared, tile, runs);
    sf_barrier();
    NO_UNROLL
    for (int row = sf_team_row(); row < rows; row += SF_GROUP_SIZE)
        sf_load_rows(call, shared, task.output, row);
    sf_barrier();

    NO_UNROLL
    for (int row = sf_lane(); row < rows; row += SF_GROUP_SIZE) {
        sf_state nodes[SF_HEIGHT + 1];
        sf_sweep_row(shared, row, nodes);
        shared->subtrees[row] = nodes[SF_HEIGHT];
    }
    /* A run ends a subtree of twice each span below the lowest set bit of its number plus one. */
    const int spans[2] = {runs[0].number < 0 ? 0 : runs[0].number & ~(runs[0].number + 1),
                          runs[1].number < 0 ? 0 : runs[1].number & ~(runs[1].number + 1)};
    for (int span = 1; span < (tile.single_runs ? 1 : SF_GROUP_SIZE); span *= 2) {
        sf_barrier();
        UNROLL
        for (int round = 0; round < 2; round++) {
            LOCAL sf_state *own = &shared->subtrees[sf_own_row(round)];
            if (spans[round] & span)
                *own = sf_join(own[-span], *own);
        }
    }
    sf_barrier();

    sf_run run = runs[0];
    NO_UNROLL
    for (int row = sf_lane(); row < rows; row += SF_GROUP_SIZE, run = runs[1])
        if (run.number >= 0)
            sf_finish_row(call, shared, task, row, run);
    sf_barrier();
    NO_UNROLL
    for (int row = sf_team_row(); row < rows; row += SF_GROUP_SIZE)
        sf_store_rows(call, shared, task.output, row);
}
