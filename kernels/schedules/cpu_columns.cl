/* The CPU schedule for outputs that are neighbours in memory, and for maps. A work-item takes one
 * chunk of a wide pack. Every inner loop runs across the pack, so it becomes vector code. */

FUNCTION void sf_fold_window(sf_call *call, sf_window window, bool whole, sf_state *nodes)
{
    for (int across = 0; across < window.width; across++) {
        sf_state leaves[8];
        UNROLL
        for (int down = 0; down < SF_HEIGHT; down++)
            if (whole || down < window.height)
                leaves[down] = sf_leaf_near(call, window.output, window.position + down, 0, across);
        nodes[across] = sf_fold_eight(leaves, whole ? SF_HEIGHT : window.height);
    }
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_index tile_row = sf_divide(sf_group(), call->plan.tiles_across);
    const sf_index chunk = sf_enter_chunk(call, tile_row);
    const sf_index first = chunk * call->plan.steps;
    const int count = (int)sf_min(sf_patch_count(call) - first, call->plan.steps);
    sf_window window;
    sf_move_across(call, &window, sf_group() - tile_row * call->plan.tiles_across.size);

    /* As sf_push(), for a whole pack at once. */
    sf_state nodes[SF_WIDTH], stack[SF_DEPTH][SF_WIDTH];
    for (int step = 0; step < count; step++) {
        sf_move_down(call, &window, first + step);
        if (window.height == SF_HEIGHT)
            sf_fold_window(call, window, true, nodes);
        else
            sf_fold_window(call, window, false, nodes);
        const bool last = step == count - 1;
        int level = 0;
        for (int number = step; last ? number != 0 : number & 1; number >>= 1, level++)
            if (number & 1)
                for (int i = 0; i < window.width; i++)
                    nodes[i] = sf_join(stack[level][i], nodes[i]);
        if (!last)
            for (int i = 0; i < window.width; i++)
                stack[level][i] = nodes[i];
    }
    for (int i = 0; i < window.width; i++)
        sf_emit(call, window.output + i, chunk, nodes[i]);
}
