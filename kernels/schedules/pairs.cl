/* The schedule for all pairs, where each input varies either across the outputs or down the
 * positions. Its time is that of its arithmetic. A group takes one chunk of a run of outputs on one
 * line. Each seat folds the whole chunk for outputs of its own, so seats exchange no nodes. */

//! needs parts/pairs/pair.cl parts/trees/emit.cl
//! settings SF_HEIGHT SF_WHOLE_HEIGHT SF_DEPTH SF_RUNNING
//! arguments tiles_across:divisor tiles_per_line:divisor chunk_length

/* A lane's outputs are a CPU's vector. */
#if SF_VECTOR_LENGTH > 1
#define SF_ACROSS VECTORISE
#else
#define SF_ACROSS UNROLL
#endif

/* Folds `height` staged positions to a node for each output. If SF_RUNNING, the folds are exact in
 * any bracketing, and the nodes are running totals. */
FUNCTION void sf_fold_pairs(sf_call *call, const sf_own *own, LOCAL const sf_shared *shared,
                            int staged, sf_index position, int height, sf_state *nodes)
{
    SF_ACROSS
    for (int across = 0; across < SF_WIDTH; across += SF_TOGETHER) {
        sf_state pairs[SF_HEIGHT][SF_TOGETHER];
        UNROLL
        for (int down = 0; down < SF_HEIGHT; down++)
            if (down < height)
                sf_pair_leaves(call, own, shared, across, staged + down, position + down,
                               pairs[down]);
        UNROLL
        for (int which = 0; which < SF_TOGETHER; which++) {
            SF_FOLD_UNROLLED(node, SF_HEIGHT, down, down < height ? pairs[down][which] : sf_hole());
            nodes[across + which] = SF_RUNNING ? sf_join(nodes[across + which], node) : node;
        }
    }
}

/* As sf_push(), for all of a lane's outputs. */
FUNCTION void sf_push_all(sf_state (*stack)[SF_WIDTH], u32 number, sf_state *nodes, bool last)
{
    int level = 0;
    NO_UNROLL
    for (; last ? number != 0 : number & 1; number >>= 1, level++) {
        if (!(number & 1))
            continue;
        SF_ACROSS
        for (int across = 0; across < SF_WIDTH; across++)
            nodes[across] = sf_join(stack[level][across], nodes[across]);
    }
    if (last)
        return;
    SF_ACROSS
    for (int across = 0; across < SF_WIDTH; across++)
        stack[level][across] = nodes[across];
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_index chunk = sf_divide(sf_group(), call->args.tiles_across);
    const sf_index tile = sf_group() - chunk * call->args.tiles_across.size;
    const sf_index line = sf_divide(tile, call->args.tiles_per_line);
    const sf_index column = (tile - line * call->args.tiles_per_line.size) * SF_SEATS * SF_WIDTH;
    const sf_index first_output = line * call->args.kept[0].size + column;
    const sf_index outputs = call->args.kept[0].size - column;

    /* Past the line's end a lane repeats the last output, so the caller's code sees only real ones.
     * The alignment keeps a CPU's vectors within lines of its cache. */
    sf_own own __attribute__((aligned(64)));
    sf_state nodes[SF_WIDTH], stack[SF_RUNNING ? 1 : SF_DEPTH][SF_WIDTH];
    SF_ACROSS
    for (int across = 0; across < SF_WIDTH; across++) {
        sf_take_output(call, &own, across,
                       first_output + sf_min(across * SF_SEATS + sf_own_seat(), outputs - 1));
        nodes[across] = sf_hole();
    }

    const sf_index first = chunk * call->args.chunk_length;
    const int length = (int)sf_min(sf_position_count(call) - first, call->args.chunk_length);
    for (int done = 0; done < length; done += SF_STAGED) {
        const int count = i32_min(length - done, SF_STAGED);
        sf_stage_positions(call, shared, first_output, first + done, count);
        NO_UNROLL
        for (int staged = 0; staged < count; staged += SF_HEIGHT) {
            const sf_index position = first + done + staged;
            if (SF_WHOLE_HEIGHT || count - staged >= SF_HEIGHT)
                sf_fold_pairs(call, &own, shared, staged, position, SF_HEIGHT, nodes);
            else
                sf_fold_pairs(call, &own, shared, staged, position, count - staged, nodes);
            if (!SF_RUNNING)
                sf_push_all(stack, (u32)(done + staged) / SF_HEIGHT, nodes,
                            done + staged + SF_HEIGHT >= length);
        }
    }

    SF_ACROSS
    for (int across = 0; across < SF_WIDTH; across++)
        if (across * SF_SEATS + sf_own_seat() < outputs && sf_own_part() == 0)
            sf_emit(call, own.outputs[across], 0, chunk, nodes[across]);
}
