/* Clears the records and the ticket counter of parts/scans/look_back.cl. */

//! arguments tickets:i64 records:i64 word_count:i64

FUNCTION void sf_main(sf_call *call)
{
    const i64 word = sf_launch_lane();
    if (word < call->args.word_count)
        ((GLOBAL u64 *)sf_scratch(call, call->args.records))[word] = 0;
    if (word == 0)
        *(GLOBAL u32 *)sf_scratch(call, call->args.tickets) = 0;
}
