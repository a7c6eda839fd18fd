/* The CPU schedule for selections, and with steps of one element the general one. A lane walks one
 * section. It gathers each step's values before it writes them, so no branch depends on the mask.
 */

//! needs parts/scans/selected.cl parts/elements/element.cl
//! settings SF_HEIGHT

/* Gives the number that pass, of `length` positions from the `first`. */
FUNCTION int sf_gather(sf_call *call, sf_index first, int length, sf_selected *gathered)
{
    const sf_index output = 0, across = 0;
    int count = 0;
    for (sf_index position = first; position < first + length;) {
        const int run = (int)sf_min(first + length - position, sf_rest_of_line(call, position));
        for (int down = 0; down < run; down++) {
            sf_inputs inputs;
            sf_selected selected;
            SF_READ(SF_READ_ELEMENT)
            const bool passes = sf_select(call, &inputs, position + down, &selected);
            if (!SF_TOTALS)
                gathered[count] = selected;
            count += passes;
        }
        position += run;
    }
    return count;
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_index section = (sf_index)sf_group() * SF_GROUP_SIZE + sf_lane();
    if (section >= call->args.section_count)
        return;

    sf_index count = sf_count_in(sf_carry_into(call, 0, section));
    const int steps = sf_step_count(call, section, SF_HEIGHT);
    for (int step = 0; step < steps; step++) {
        const sf_index first = (section * call->args.steps + step) * SF_HEIGHT;
        const int length = (int)sf_min(sf_position_count(call) - first, SF_HEIGHT);
        sf_selected gathered[SF_HEIGHT];
        const int passed = sf_gather(call, first, length, gathered);
        /* On a CPU, even a masked store is slow past the end of a buffer. */
        const int wanted =
            SF_TOTALS ? 0 : (int)sf_min(passed, sf_max(call->args.most_room - count, 0));
        for (int i = 0; i < wanted; i++)
            sf_store_selected(call, count + i, gathered[i]);
        count += passed;
    }
    sf_store_count(call, section, count);
}
