/* The GPU schedule for folds. A group takes a tile: one chunk of a few packs of outputs.
 *
 *   1. Each pack's chunk is cut into slots, each of plan.steps patches in a row. Lanes take the
 *      tile's slots in turn, fold them in registers, and leave the nodes in local memory.
 *   2. The group folds each output's slots there, SF_RADIX at a time.
 *   3. Neighbouring lanes emit neighbouring outputs.
 *
 * Neighbouring lanes take neighbouring slots of one pack if SF_LANES_RUN_DOWN, and otherwise the
 * same slot of neighbouring packs: whichever makes them neighbours in memory. */

#define SF_SHARES
typedef sf_nodes sf_shared; /* By output, and then by slot. */

/* Folds `count` patches, from the `first`, of the window's pack. */
FUNCTION void sf_fold_slot(sf_call *call, sf_window window, sf_index first, int count,
                           sf_state *nodes)
{
#if SF_DEPTH == 0
    sf_move_down(call, &window, first);
    sf_fold_patch(call, window, nodes);
#else
    /* As sf_push(), but unrolled so that the stack stays in registers. An exact operator needs
     * only a running total. */
    sf_state stack[SF_EXACT ? 1 : SF_DEPTH][SF_WIDTH];
    NO_UNROLL
    for (int step = 0; step < count; step++) {
        sf_move_down(call, &window, first + step);
        sf_fold_patch(call, window, nodes);
        bool rising = true;
        UNROLL
        for (int level = 0; level < (SF_EXACT ? 1 : SF_DEPTH); level++) {
            const bool waiting = SF_EXACT ? step > 0 : step >> level & 1;
            if (rising && waiting) {
                UNROLL
                for (int i = 0; i < SF_WIDTH; i++)
                    nodes[i] = sf_join(stack[level][i], nodes[i]);
            }
            if (SF_EXACT || (rising && !waiting && step != count - 1)) {
                UNROLL
                for (int i = 0; i < SF_WIDTH; i++)
                    stack[level][i] = nodes[i];
                rising = false;
            }
        }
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

FUNCTION void sf_fill_slots(sf_call *call, LOCAL sf_shared *shared, sf_tile tile, sf_index chunk,
                            int slots, int steps)
{
    const int packs = (int)call->plan.packs_per_tile.size;
    NO_UNROLL
    for (int task = sf_lane(); task < packs * slots; task += SF_GROUP_SIZE) {
        int pack = task, slot = 0;
        if (!SF_ONE_SLOT && SF_LANES_RUN_DOWN) {
            pack = (int)sf_divide(task, call->plan.slots_per_pack);
            slot = task - pack * slots;
        } else if (!SF_ONE_SLOT) {
            slot = (int)sf_divide(task, call->plan.packs_per_tile);
            pack = task - slot * packs;
        }
        const sf_index first = (chunk * slots + slot) * steps;
        if (!SF_ONE_SLOT && first >= sf_patch_count(call))
            continue;
        sf_state nodes[SF_WIDTH];
        UNROLL
        for (int i = 0; i < SF_WIDTH; i++)
            nodes[i] = sf_hole();
        sf_window window;
        if (sf_find_pack(call, tile, pack, &window))
            sf_fold_slot(call, window, first, (int)sf_min(sf_patch_count(call) - first, steps),
                         nodes);
        UNROLL
        for (int i = 0; i < SF_WIDTH; i++)
            sf_put_node(shared, (pack * SF_WIDTH + i) * slots + slot, nodes[i]);
    }
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_index tile_row = sf_divide(sf_group(), call->plan.tiles_across);
    const sf_index chunk = sf_enter_chunk(call, tile_row);
    const sf_tile tile = sf_find_tile(call, sf_group() - tile_row * call->plan.tiles_across.size);
    const int slots = SF_ONE_SLOT ? 1 : (int)call->plan.slots_per_pack.size;
    const u32 outputs = (u32)call->plan.packs_per_tile.size * SF_WIDTH;
    const int steps = SF_DEPTH == 0 ? 1 : (int)call->plan.steps;
    sf_fill_slots(call, shared, tile, chunk, slots, steps);
    sf_barrier();

    /* Each node replaces the first of its children, so a level's nodes lie `stride` apart. */
    const sf_index patches_left = sf_patch_count(call) - chunk * slots * steps;
    int count = SF_ONE_SLOT ? 1 : ((int)sf_min(patches_left, slots * steps) + steps - 1) / steps;
    int stride = 1;
    for (; count > SF_RADIX; count = (count + SF_RADIX - 1) / SF_RADIX, stride *= SF_RADIX) {
        /* Each output has a power of two of tasks, which saves dividing. */
        const int bits = 32 - sf_leading_zeros((count - 1) / SF_RADIX);
        NO_UNROLL
        for (u32 task = sf_lane(); task < outputs << bits; task += SF_GROUP_SIZE) {
            const int child = (int)(task & ((1u << bits) - 1)) * SF_RADIX;
            const int first = (int)(task >> bits) * slots + child * stride;
            if (child < count)
                sf_put_node(shared, first, sf_fold_shared(shared, first, stride, count - child));
        }
        sf_barrier();
    }

    NO_UNROLL
    for (u32 turn = sf_lane(); turn < outputs; turn += SF_GROUP_SIZE) {
        const u32 output = sf_output_in_turn(call, turn);
        sf_window window;
        if (sf_find_pack(call, tile, output / SF_WIDTH, &window) &&
            output % SF_WIDTH < window.width)
            sf_emit(call, window.output, output % SF_WIDTH, chunk,
                    sf_fold_shared(shared, output * slots, stride, count));
    }
}
