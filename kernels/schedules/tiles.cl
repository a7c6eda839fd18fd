/* The GPU schedule for folds. A group takes a tile: one chunk of a few packs of outputs.
 *
 *   1. Each pack's chunk is cut into slots, each of args.steps patches. Lanes take the tile's slots
 *      in turn and fold them in registers. Each team of lanes leaves its root in local memory.
 *   2. The group folds each output's nodes there, SF_RADIX at a time.
 *   3. Neighbouring lanes emit neighbouring outputs.
 *
 * Neighbouring lanes take neighbouring slots of one pack if SF_LANES_RUN_DOWN, and otherwise the
 * same slot of neighbouring packs: whichever makes them neighbours in memory.
 *
 * A slot's patches lie in a row. If SF_INTERLEAVES, which needs operators that commute, the slots
 * take the chunk's patches in turn instead, so that the group reads one place at a time.
 *
 * If SF_LANES_EMIT, a pack has only one slot, and the lane that folds it emits its outputs at once.
 *
 * If SF_ALONE, the launch is one tile of one pack. Its time is then that of its instructions, so it
 * has constants in place of most of its arguments. */

//! needs parts/patches/tile.cl parts/trees/nodes.cl parts/trees/emit.cl
//! needs parts/patches/winners.cl if SF_HAS_WINNERS
//! needs parts/patches/patch_fold.cl unless SF_HAS_WINNERS
//! needs parts/patches/stack.cl if SF_DEPTH
//! needs dialect/subgroups.cl if SF_SUBGROUP_SIZE
//! settings SF_RADIX SF_DEPTH SF_ALONE SF_ROUNDS SF_TEAM_SIZE SF_LANES_RUN_DOWN SF_INTERLEAVES
//! settings SF_ONE_SLOT SF_LANES_EMIT SF_HAS_WINNERS=0
//! arguments steps slots_per_pack:divisor

#define SF_SHARES
typedef sf_nodes sf_shared; /* By output, and then by team. */

/* A team is one lane, or a sub-group. Its first lane gets the root of its lanes' nodes. */
FUNCTION sf_state sf_fold_team(const sf_call *call, sf_state node)
{
#if SF_TEAM_SIZE > 1
#if SF_PLANES > 2
    NO_UNROLL
#else
    UNROLL_EXCHANGES
#endif
    for (int distance = 1; distance < SF_TEAM_SIZE; distance *= 2) {
        sf_node_words right = {{0}};
        right.node = node;
        UNROLL
        for (int i = 0; i < SF_PLANES; i++)
            right.words[i] = (sf_plane_word)sf_shuffle(call, right.words[i], sf_lane() + distance);
        /* The other lanes' joins are thrown away, but a caller's operator must not see them. */
        if (!SF_USER_CODE || sf_lane() % (2 * distance) == 0)
            node = sf_join(node, right.node);
    }
#endif
    return node;
}

/* From one of a slot's patches to the next. */
FUNCTION sf_index sf_hop(const sf_call *call)
{
    return SF_INTERLEAVES ? call->args.slots_per_pack.size : 1;
}

/* The patches in the slot that starts with patch `first`. */
FUNCTION int sf_slot_length(const sf_call *call, sf_index first)
{
    const sf_index later = sf_patch_count(call) - 1 - first;
    const sf_index hops = SF_INTERLEAVES ? sf_divide(later, call->args.slots_per_pack) : later;
    return SF_DEPTH == 0 ? 1 : (int)sf_min(1 + hops, call->args.steps);
}

/* Folds that slot of the window's pack. */
FUNCTION void sf_fold_slot(sf_call *call, sf_window window, sf_index first, sf_state *nodes)
{
    const int count = sf_slot_length(call, first);
#if SF_HAS_WINNERS
    sf_winners winners;
    sf_clear_winners(&winners);
    NO_UNROLL
    for (int step = 0; step < count; step++) {
        sf_move_down(call, &window, first + step * sf_hop(call));
        sf_enter_patch(call, window, &winners);
    }
    sf_winning_leaves(call, window, &winners, nodes);
#elif SF_DEPTH == 0
    sf_move_down(call, &window, first);
    sf_fold_patch(call, window, nodes);
#else
    sf_stack stack;
    NO_UNROLL
    for (int step = 0; step < count; step++) {
        sf_move_down(call, &window, first + step * sf_hop(call));
        sf_fold_patch(call, window, nodes);
        sf_stack_patch(&stack, step, step == count - 1, nodes);
    }
#endif
}

/* The root of up to SF_RADIX nodes of local memory, `stride` entries apart. */
FUNCTION sf_state sf_fold_shared(LOCAL const sf_shared *shared, int first, int stride, int count)
{
    sf_state nodes[8];
    UNROLL
    for (int i = 0; i < SF_RADIX; i++)
        if (i == 0 || i < count)
            nodes[i] = sf_get_node(shared, first + i * stride);
    return sf_fold_eight(nodes, i32_min(count, SF_RADIX));
}

FUNCTION int sf_packs_per_tile(const sf_call *call)
{
    return SF_ALONE ? 1 : (int)call->args.packs_per_tile.size;
}

FUNCTION void sf_fill_slots(sf_call *call, LOCAL sf_shared *shared, sf_tile tile, sf_index chunk,
                            int slots, int steps)
{
    const int packs = sf_packs_per_tile(call);
    NO_UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        const int task = round * SF_GROUP_SIZE + sf_lane();
        const bool idle = task >= packs * slots;
        if (idle && !SF_EMULATES_SUBGROUPS)
            return;
        int pack = task, slot = 0;
        if (SF_ALONE) {
            pack = 0;
            slot = task;
        } else if (!SF_ONE_SLOT && SF_LANES_RUN_DOWN) {
            pack = (int)sf_divide(task, call->args.slots_per_pack);
            slot = task - pack * slots;
        } else if (!SF_ONE_SLOT) {
            slot = (int)sf_divide(task, call->args.packs_per_tile);
            pack = task - slot * packs;
        }
        const sf_index first = chunk * slots * steps + slot * (SF_INTERLEAVES ? 1 : steps);
        const bool inside = !idle && (SF_ONE_SLOT || first < sf_patch_count(call));
        if (!inside && SF_TEAM_SIZE == 1)
            continue;
        sf_state nodes[SF_WIDTH];
        UNROLL
        for (int i = 0; i < SF_WIDTH; i++)
            nodes[i] = sf_hole();
        sf_window window;
        if (inside && sf_find_pack(call, tile, pack, &window)) {
            sf_fold_slot(call, window, first, nodes);
#if SF_LANES_EMIT
            UNROLL
            for (int i = 0; i < SF_WIDTH; i++)
                if (i < window.width)
                    sf_emit(call, window.output, i, chunk, nodes[i]);
#endif
        }
#if !SF_LANES_EMIT
        UNROLL
        for (int i = 0; i < SF_WIDTH; i++) {
            const sf_state root = sf_fold_team(call, nodes[i]);
            if (task % SF_TEAM_SIZE == 0 && !idle)
                sf_put_node(shared, (u32)((pack * SF_WIDTH + i) * slots + slot) / SF_TEAM_SIZE,
                            root);
        }
#endif
    }
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_index group = SF_ALONE ? 0 : sf_group();
    const sf_index tile_row = sf_divide(group, call->args.tiles_across);
    const sf_index chunk = sf_enter_chunk(call, tile_row);
    const sf_tile tile = sf_find_tile(call, group - tile_row * call->args.tiles_across.size);
    const int slots = SF_ONE_SLOT ? 1 : (int)call->args.slots_per_pack.size;
    const u32 outputs = sf_packs_per_tile(call) * SF_WIDTH;
    const int steps = SF_DEPTH == 0 ? 1 : (int)call->args.steps;
    sf_fill_slots(call, shared, tile, chunk, slots, steps);
    if (SF_LANES_EMIT)
        return;
    sf_barrier();

    /* Each node replaces the first of its children, so a level's nodes lie `stride` apart. */
    const int teams = (u32)slots / SF_TEAM_SIZE, apart = SF_INTERLEAVES ? 1 : steps * SF_TEAM_SIZE;
    const sf_index patches_left = sf_patch_count(call) - chunk * slots * steps;
    int count = SF_ONE_SLOT ? 1 : ((int)sf_min(patches_left, teams * apart) + apart - 1) / apart;
    int stride = 1;
    while (SF_NODE_COUNT > SF_RADIX && count > SF_RADIX) {
        /* Each output has a power of two of tasks, which saves dividing. */
        const int bits = 32 - sf_leading_zeros((count - 1) / SF_RADIX);
        NO_UNROLL
        for (u32 task = sf_lane(); task < outputs << bits; task += SF_GROUP_SIZE) {
            const int child = (int)(task & ((1u << bits) - 1)) * SF_RADIX;
            const int first = (int)(task >> bits) * teams + child * stride;
            if (child < count)
                sf_put_node(shared, first, sf_fold_shared(shared, first, stride, count - child));
        }
        sf_barrier();
        count = (count + SF_RADIX - 1) / SF_RADIX;
        stride *= SF_RADIX;
    }

    NO_UNROLL
    for (u32 turn = sf_lane(); turn < outputs / SF_BURST; turn += SF_GROUP_SIZE) {
        const u32 first = sf_burst_in_turn(call, turn) * SF_BURST;
        sf_window window;
        if (!sf_find_pack(call, tile, first / SF_WIDTH, &window))
            continue;
        UNROLL
        for (u32 i = 0; i < SF_BURST; i++)
            if (first % SF_WIDTH + i < window.width)
                sf_emit(call, window.output, first % SF_WIDTH + i, chunk,
                        sf_fold_shared(shared, (first + i) * teams, stride, count));
    }
}
