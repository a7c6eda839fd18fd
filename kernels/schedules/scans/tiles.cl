/* The GPU schedule for scans. A tile is a few packs of outputs by a few slots, each one patch, and
 * a group walks a section of them. At each step:
 *
 *   1. Each lane loads SF_ROUNDS patches, sweeps them up in registers, and enters their totals in a
 *      table that has a row for each output.
 *   2. The group sweeps the table up, to the tile's totals.
 *   3. One lane for each output finds the prefixes on either side of the tile: from its trail, or
 *      if SF_LOOKS_BACK, from other groups.
 *   4. The group sweeps the table down, and each lane its patches.
 *
 * Neighbouring lanes take neighbouring slots of one pack if SF_LANES_RUN_DOWN, and otherwise the
 * same slot of neighbouring packs. A lane writes only elements that it has read itself, so an
 * output may be an input. */

//! needs parts/scans/sections.cl parts/scans/patch_scan.cl parts/scans/table.cl
//! needs parts/scans/look_back.cl if SF_LOOKS_BACK
//! settings SF_ROUNDS SF_TABLE_ENTRIES SF_LANES_RUN_DOWN SF_ONE_PACK SF_ONE_SLOT SF_ONE_STEP
//! arguments slots_per_pack:divisor packs_per_tile:divisor

#define SF_SHARES
typedef struct {
    sf_state entries[SF_TABLE_ENTRIES];
#if SF_LOOKS_BACK
    sf_look_back_space look_back;
#endif
} sf_shared;

typedef struct {
    sf_table table;
    sf_index section, first_pack;
    int lane;
} sf_tile;

/* One of a lane's patches. */
typedef struct {
    sf_window window;
    int row, slot; /* Of its first output. */
    bool in_tile, in_problem;
} sf_task;

/* The lane's number, as a value that the compiler cannot know it has seen before. It would
 * otherwise keep every patch's offsets in registers, across barriers and steps, and halve the
 * resident lanes. */
FUNCTION int sf_fresh_lane(void)
{
#if SF_PTX
    int lane;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(lane));
    return lane & (SF_GROUP_SIZE - 1);
#else
    return sf_lane();
#endif
}

FUNCTION sf_tile sf_take_tile(const sf_call *call, LOCAL sf_shared *shared)
{
#if SF_LOOKS_BACK
    const sf_index group = sf_take_ticket(call, &shared->look_back);
#else
    const sf_index group = sf_group();
#endif
    const sf_index packs = SF_ONE_PACK ? 1 : call->args.packs_per_tile.size;
    sf_tile tile;
    tile.section = sf_divide(group, call->args.tiles_across);
    tile.first_pack = (group - tile.section * call->args.tiles_across.size) * packs;
    tile.table.entries = shared->entries;
    tile.table.rows = SF_WIDTH;
    tile.table.slots = SF_GROUP_SIZE * SF_ROUNDS;
    if (!SF_ONE_PACK) {
        tile.table.rows *= (int)sf_min(call->args.pack_count - tile.first_pack, packs);
        tile.table.slots = SF_ONE_SLOT ? 1 : (int)call->args.slots_per_pack.size;
    }
    return tile;
}

FUNCTION sf_task sf_find_task(const sf_call *call, sf_tile tile, int step, int round)
{
    const int number = round * SF_GROUP_SIZE + tile.lane, slots = tile.table.slots;
    int pack = 0, slot = number;
    if (SF_ONE_SLOT || (!SF_ONE_PACK && SF_LANES_RUN_DOWN)) {
        pack = SF_ONE_SLOT ? number : (int)sf_divide(number, call->args.slots_per_pack);
        slot = number - pack * slots;
    } else if (!SF_ONE_PACK) {
        slot = (int)sf_divide(number, call->args.packs_per_tile);
        pack = number - slot * (int)call->args.packs_per_tile.size;
    }
    const sf_index patch =
        SF_ONE_SLOT ? 0 : (tile.section * call->args.steps + step) * slots + slot;

    sf_task task;
    sf_move_across(call, &task.window, tile.first_pack + pack);
    sf_move_down(call, &task.window, patch);
    task.row = pack * SF_WIDTH;
    task.slot = slot;
    task.in_tile = SF_ONE_PACK || (task.row < tile.table.rows && slot < slots);
    task.in_problem = task.in_tile && patch < call->args.patch_count;
    if (SF_USER_CODE && !task.in_problem)
        task.window.height = 0;
    return task;
}

FUNCTION void sf_sweep_patches(sf_call *call, sf_tile tile, int step, sf_sweep *sweeps)
{
    /* Values that are set only sometimes would stay in registers from one step to the next. */
    sf_patch patches[SF_ROUNDS] = {0};
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        const sf_task task = sf_find_task(call, tile, step, round);
        if (task.in_problem)
            sf_load_patch(call, task.window, &patches[round]);
    }
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        const sf_task task = sf_find_task(call, tile, step, round);
        sf_sweep_patch(call, task.window, &patches[round], &sweeps[round]);
        UNROLL
        for (int i = 0; i < SF_WIDTH; i++) {
            if (SF_ONE_SLOT || !task.in_tile)
                continue;
            *sf_entry(tile.table, task.row + i, task.slot + 1) = sweeps[round].nodes[i][SF_HEIGHT];
            if (task.slot == 0 && (round == 0 || !SF_ONE_PACK))
                *sf_entry(tile.table, task.row + i, 0) = sf_hole();
        }
    }
}

FUNCTION void sf_finish_patches(const sf_call *call, sf_tile tile, int step, sf_sweep *sweeps)
{
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        const sf_task task = sf_find_task(call, tile, step, round);
        if (!task.in_problem)
            continue;
        UNROLL
        for (int i = 0; i < SF_WIDTH; i++) {
            sf_state *nodes = sweeps[round].nodes[i];
            nodes[0] = sf_hole();
            if (!SF_ONE_SLOT) {
                nodes[0] = *sf_entry(tile.table, task.row + i, task.slot);
                nodes[SF_HEIGHT] = *sf_entry(tile.table, task.row + i, task.slot + 1);
            }
        }
        sf_finish_patch(call, task.window, &sweeps[round]);
    }
}

/* Replaces each row's first and last entries with the prefixes on either side of the tile. A tile
 * that spans its lines has them already. Any other has no more rows than the group has lanes. */
FUNCTION void sf_link_tile(const sf_call *call, LOCAL sf_shared *shared, sf_tile tile, int step,
                           sf_trail *trail)
{
    const int row = SF_LOOKS_BACK ? 0 : sf_lane();
    LOCAL sf_state *before = sf_entry(tile.table, row, 0);
    LOCAL sf_state *after = sf_entry(tile.table, row, tile.table.slots);
#if SF_LOOKS_BACK
    sf_publish(call, &shared->look_back, tile.first_pack, tile.section, *after);
    sf_look_back(call, &shared->look_back, tile.first_pack, tile.section, before, after);
#else
    if (row >= tile.table.rows || call->args.patch_count <= tile.table.slots)
        return;
    sf_window window;
    sf_move_across(call, &window, tile.first_pack + row / SF_WIDTH);
    if (row % SF_WIDTH >= window.width)
        return;
    const sf_index output = window.output + row % SF_WIDTH;
    if (step == 0)
        sf_begin_trail(call, trail, output, tile.section);
    *before = sf_prefix_before(trail, step);
    *after = sf_advance(call, trail, output, tile.section, step, *after);
#endif
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    sf_tile tile = sf_take_tile(call, shared);
    const int steps =
        SF_ONE_STEP ? 1 : sf_step_count(call, tile.section, tile.table.slots * SF_HEIGHT);
    sf_trail trail;
    NO_UNROLL
    for (int step = 0; step < steps; step++) {
        sf_sweep sweeps[SF_ROUNDS];
        tile.lane = sf_fresh_lane();
        sf_sweep_patches(call, tile, step, sweeps);
#if !SF_ONE_SLOT
        sf_barrier();
        sf_sweep_table_up(tile.table);
        sf_link_tile(call, shared, tile, step, &trail);
        sf_barrier();
#endif
#if !SF_TOTALS
        sf_sweep_table_down(tile.table);
        tile.lane = sf_fresh_lane();
        sf_finish_patches(call, tile, step, sweeps);
#endif
#if !SF_TOTALS && !SF_ONE_STEP
        sf_barrier();
#endif
    }
}
