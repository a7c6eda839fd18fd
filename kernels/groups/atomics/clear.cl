/* Empties the cells. */

FUNCTION void sf_main(sf_call *call)
{
    if (sf_task() < call->plan.word_count)
        ((GLOBAL u32 *)sf_scratch(call, call->plan.cells))[sf_task()] = 0;
}
