/* Empties the cells. */

//! arguments cells:i64 word_count:i64

FUNCTION void sf_main(sf_call *call)
{
    if (sf_launch_lane() < call->args.word_count)
        ((GLOBAL u32 *)sf_scratch(call, call->args.cells))[sf_launch_lane()] = 0;
}
