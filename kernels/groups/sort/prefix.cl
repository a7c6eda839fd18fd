/* Replaces each count in one row of the table by the sum of those before it. */

#define SF_SHARES
typedef sf_prefix_space sf_shared;

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    GLOBAL sf_index *row = sf_table_row(call, (int)sf_group());
    const sf_index share = (call->plan.stretch_count + SF_GROUP_SIZE - 1) / SF_GROUP_SIZE;
    const sf_index begin = sf_lane() * share, end = sf_min(begin + share, call->plan.stretch_count);
    sf_index own = 0, total;
    for (sf_index i = begin; i < end; i++)
        own += row[i];
    sf_index before = sf_index_prefix(shared, own, &total);
    for (sf_index i = begin; i < end; i++) {
        const sf_index count = row[i];
        row[i] = before;
        before += count;
    }
    if (sf_lane() == 0)
        row[call->plan.stretch_count] = total;
}
