/* Finds where each bin begins among the sorted items. */

//! needs groups/sort/items.cl

FUNCTION void sf_main(sf_call *call)
{
    if (sf_launch_lane() >= call->args.bin_count)
        return;
    const sf_index bin = (sf_index)sf_launch_lane();
    sf_index low = 0, high = sf_item_count(call);
    while (low < high) {
        const sf_index middle = low + (high - low) / 2;
        if (sf_read_key(call, middle) < bin)
            low = middle + 1;
        else
            high = middle;
    }
    sf_bin_offsets(call)[bin] = low;
}
