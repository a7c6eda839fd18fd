/* The plainest scan: a lane walks one section of one output, an element at a time. It serves any
 * problem, and is the check on the others. */

//! needs parts/scans/sections.cl parts/scans/prefixes.cl

FUNCTION void sf_main(sf_call *call)
{
    const i64 task = sf_launch_lane();
    const sf_index output = (sf_index)(task % sf_output_count(call));
    const sf_index section = (sf_index)(task / sf_output_count(call));
    if (section >= call->args.section_count)
        return;

    sf_trail trail;
    sf_begin_trail(call, &trail, output, section);
    const int steps = sf_step_count(call, section, 1);
    for (int step = 0; step < steps; step++) {
        const sf_index position = section * call->args.steps + step;
        const sf_state before = sf_prefix_before(&trail, step);
        const sf_state after = sf_advance(call, &trail, output, section, step,
                                          sf_leaf_near(call, output, position, 0, 0));
        if (!SF_TOTALS)
            sf_store_prefix(call, output, position, 0, 0, before, after);
    }
}
