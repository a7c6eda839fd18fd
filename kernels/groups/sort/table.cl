/* A stable radix sort, from the lowest digit up. Each group takes one stretch of the items, and
 * each digit takes three launches, so that no group waits for another: count.cl fills a table with
 * each stretch's count of each digit, prefix.cl turns its rows into running totals, and scatter.cl
 * or serial.cl moves the items. */

/* A row has an entry for each stretch, and then one for its total. */
FUNCTION GLOBAL sf_index *sf_table_row(const sf_call *call, int digit)
{
    return (GLOBAL sf_index *)sf_scratch(call, call->plan.table) +
           (i64)digit * (call->plan.stretch_count + 1);
}

FUNCTION sf_index sf_digit_total(const sf_call *call, int digit)
{
    return sf_table_row(call, digit)[call->plan.stretch_count];
}

/* As sf_group_prefix(), for counts that may pass 32 bits. It leaves `space` ready for reuse. */
FUNCTION sf_index sf_index_prefix(LOCAL sf_prefix_space *space, sf_index count, sf_index *total)
{
    const int low_bits = SF_INDEX_BITS == 32 ? 0 : 20;
    u32 high_total, low_total = 0, low = 0;
    const u32 high = sf_group_prefix(space, (u32)(count >> low_bits), &high_total);
    sf_barrier();
#if SF_INDEX_BITS > 32
    low = sf_group_prefix(space, (u32)count & ((1u << low_bits) - 1), &low_total);
    sf_barrier();
#endif
    *total = ((sf_index)high_total << low_bits) + low_total;
    return ((sf_index)high << low_bits) + low;
}
