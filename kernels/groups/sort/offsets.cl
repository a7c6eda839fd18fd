/* Finds where each bin begins among the sorted items, and where the last ends. */

FUNCTION void sf_main(sf_call *call)
{
    if (sf_task() > call->plan.last_offset)
        return;
    const sf_index bin = (sf_index)sf_task();
    sf_index low = 0, high = *sf_kept_count(call);
    while (low < high) {
        const sf_index middle = low + (high - low) / 2;
        if (sf_read_key(call, middle) < bin)
            low = middle + 1;
        else
            high = middle;
    }
    sf_list(call, call->plan.offset_area)[bin] = low;
}
