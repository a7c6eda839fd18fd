/* Finishes each cell. The fold's form is operators/exact_slots.cl, unless a share needs limbs. */

//! needs exact/slots/slots.cl exact/slots/gather.cl parts/elements/results.cl

FUNCTION void sf_main(sf_call *call)
{
    if (sf_launch_lane() >= call->args.cell_count)
        return;
    const sf_index number = (sf_index)sf_launch_lane();
    const u32 specials = *sf_specials(call, (u32)number) >> sf_special_shift((u32)number);
    const sf_cell_slots cell = {sf_counters_of(call, (u32)number), (u32)call->args.cell_count,
                                sf_first_used(call), sf_end_of_used(call), specials};
    sf_state root = sf_hole();
#if SF_COUNTS
    sf_fold0_state *total = &root.sf_fold0.total;
    root.sf_fold0.tally = (sf_ordinal)sf_counter_at(cell, 0, SF_TALLY_PLANE, 0);
#else
    sf_fold0_state *total = &root.sf_fold0;
#endif
#if SF_SAVES_SHARE
    for (int part = 0; part < SF_SLOT_PARTS; part++)
        sf_gather_slots(cell, part, total->parts[part], SF_LIMBS(SF_REAL_SIZE), 0);
#else
    total->cell = cell;
#endif
    const sf_index bin = sf_divide(number, call->args.kept[SF_KEPT_RANK - 1]);
    sf_store_results(call, number - bin * sf_output_count(call), bin, root, 0);
}
