/* The CPU scan of outputs that are neighbours in memory. A work-item walks one section of a wide
 * pack, a position at a time. Every inner loop runs across the pack, so it becomes vector code. */

//! needs parts/scans/sections.cl parts/scans/prefixes.cl parts/patches/window.cl

#define SF_GROUP_FROM_CALL

FUNCTION void sf_main(sf_call *call)
{
    const sf_index section = sf_divide(call->group, call->args.tiles_across);
    sf_window window;
    sf_move_across(call, &window, call->group - section * call->args.tiles_across.size);
    const sf_index output = window.output;
    const int width = window.width, steps = sf_step_count(call, section, 1);

    /* As sf_trail and sf_advance(), for a whole pack at once. */
    sf_state subtrees[SF_DEPTH + 1][SF_WIDTH], prefixes[SF_DEPTH + 1][SF_WIDTH], after[SF_WIDTH];
    for (int i = 0; i < width; i++)
        prefixes[0][i] = sf_carry_into(call, output + i, section);

    for (int step = 0; step < steps; step++) {
        const sf_index position = section * call->args.steps + step;
        const int leaf = sf_count_ones(step);
        int top = leaf;
        for (int i = 0; i < width; i++)
            subtrees[top][i] = sf_leaf_near(call, output, position, 0, i);
        for (int bits = step; bits & 1; bits >>= 1, top--)
            for (int i = 0; i < width; i++)
                subtrees[top - 1][i] = sf_join(subtrees[top - 1][i], subtrees[top][i]);

        if (sf_ends_section(call, section, step))
            for (int i = 0; i < width; i++)
                after[i] = sf_carry_out(call, output + i, section, subtrees[top][i]);
        else if (!SF_TOTALS)
            for (int i = 0; i < width; i++)
                after[i] = sf_join(prefixes[top][i], subtrees[top][i]);
        if (SF_TOTALS)
            continue;
        for (int i = 0; i < width; i++) {
            sf_store_prefix(call, output, position, 0, i, prefixes[leaf][i], after[i]);
            prefixes[top + 1][i] = after[i];
        }
    }
}
