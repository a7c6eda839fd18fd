/* The CPU scan of positions that are neighbours in memory. A work-item walks one section of a few
 * outputs, and sweeps each step's SF_HEIGHT elements in registers. */

//! needs parts/scans/sections.cl parts/scans/prefixes.cl parts/scans/sweeps.cl
//! arguments outputs_per_tile

#define SF_GROUP_FROM_CALL

/* A `straight` step is whole and stays on one line, so its elements share their offsets' sums. */
FUNCTION void sf_scan_step(sf_call *call, sf_trail *trail, sf_index output, sf_index section,
                           int step, bool straight)
{
    const sf_index first = (section * call->args.steps + step) * SF_HEIGHT;
    const sf_index count = straight ? SF_HEIGHT : sf_position_count(call) - first;
    sf_state nodes[SF_HEIGHT + 1];
    UNROLL
    for (int i = 0; i < SF_HEIGHT; i++)
        nodes[i + 1] = i < count
                           ? sf_leaf_near(call, output, first + !straight * i, straight * i, 0)
                           : sf_hole();
    sf_sweep_up(nodes, SF_HEIGHT);
    nodes[0] = sf_prefix_before(trail, step);
    nodes[SF_HEIGHT] = sf_advance(call, trail, output, section, step, nodes[SF_HEIGHT]);
    if (SF_TOTALS)
        return;

    sf_sweep_down(nodes, SF_HEIGHT - 1);
    UNROLL
    for (int i = 0; i < SF_HEIGHT; i++)
        if (i < count)
            sf_store_prefix(call, output, first + !straight * i, straight * i, 0, nodes[i],
                            nodes[i + 1]);
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_index section = sf_divide(call->group, call->args.tiles_across);
    const sf_index tile = call->group - section * call->args.tiles_across.size;
    const sf_index first = tile * call->args.outputs_per_tile;
    const sf_index end = sf_min(first + call->args.outputs_per_tile, sf_output_count(call));
    const int steps = sf_step_count(call, section, SF_HEIGHT);

    for (sf_index output = first; output < end; output++) {
        sf_trail trail;
        sf_begin_trail(call, &trail, output, section);
        for (int step = 0; step < steps; step++) {
            if (sf_rest_of_line(call, (section * call->args.steps + step) * SF_HEIGHT) >= SF_HEIGHT)
                sf_scan_step(call, &trail, output, section, step, true);
            else
                sf_scan_step(call, &trail, output, section, step, false);
        }
    }
}
