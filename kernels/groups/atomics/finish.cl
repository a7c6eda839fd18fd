/* Finishes each cell. Any fold that needs its count has kept a tally. */

FUNCTION void sf_main(sf_call *call)
{
    if (sf_task() >= call->plan.cell_count)
        return;
    const sf_index cell = (sf_index)sf_task();
    const sf_index bin = sf_divide(cell, call->plan.kept[SF_KEPT_RANK - 1]);
    sf_store_results(call, cell - bin * sf_output_count(call), bin,
                     sf_global_cell_read(sf_cell(call, cell), 1), 0);
}
