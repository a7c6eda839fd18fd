/* Clears the slots that one of two sweeps will add to. A lane takes one counter of each plane. */

//! needs exact/slots/slots.cl

FUNCTION void sf_clear_plane(const sf_call *call, int part, int plane)
{
    sf_counters_of(call, sf_slot(call, part, plane, 0))[sf_launch_lane()] = 0;
}

FUNCTION void sf_clear_planes(const sf_call *call, int first, int end)
{
    for (int part = 0; part < SF_SLOT_PARTS; part++)
        for (int plane = first; plane < end; plane++)
            sf_clear_plane(call, part, plane);
}

FUNCTION void sf_main(sf_call *call)
{
    if (sf_launch_lane() >= (i64)call->args.cell_count * SF_PIECES)
        return;
    if (sf_is_second_sweep(call)) {
        sf_clear_planes(call, sf_first_used(call), SF_FIRST_USUAL);
        sf_clear_planes(call, SF_END_OF_USUAL, sf_end_of_used(call));
        return;
    }
    sf_clear_planes(call, SF_FIRST_USUAL, SF_END_OF_USUAL);
    if (sf_launch_lane() * SF_CELLS_PER_WORD < call->args.cell_count)
        sf_specials(call, 0)[sf_launch_lane()] = 0;
    if (SF_COUNTS)
        sf_clear_plane(call, 0, SF_TALLY_PLANE);
    if (sf_launch_lane() == 0)
        sf_used_planes(call)[0] = sf_used_planes(call)[1] = 0;
}
