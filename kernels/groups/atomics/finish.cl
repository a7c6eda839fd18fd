/* Finishes each cell. Any fold that needs its count has kept a tally. */

//! needs groups/atomics/combine.cl parts/elements/results.cl

FUNCTION void sf_main(sf_call *call)
{
    if (sf_launch_lane() >= call->args.cell_count)
        return;
    const sf_index cell = (sf_index)sf_launch_lane();
    const sf_index bin = sf_divide(cell, call->args.kept[SF_KEPT_RANK - 1]);
    sf_store_results(call, cell - bin * sf_output_count(call), bin,
                     sf_global_cell_read(sf_cell(call, cell), 1), 0);
}
