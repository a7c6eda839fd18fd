/* Clears the records and the ticket counter of parts/scans/look_back.cl. */

FUNCTION void sf_main(sf_call *call)
{
    const i64 word = (i64)sf_group() * SF_GROUP_SIZE + sf_lane();
    if (word < call->plan.word_count)
        ((GLOBAL u64 *)sf_scratch(call, call->plan.records))[word] = 0;
    if (word == 0)
        *(GLOBAL u32 *)sf_scratch(call, call->plan.tickets) = 0;
}
