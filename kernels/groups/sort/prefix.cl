/* Replaces each stretch's count of one digit by the sum of those before it. */

//! needs groups/sort/table.cl

#define SF_SHARES
typedef sf_prefix_space sf_shared;

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const int digit = (int)sf_group();
    const sf_index share = (call->args.stretch_count + SF_GROUP_SIZE - 1) / SF_GROUP_SIZE;
    const sf_index begin = sf_lane() * share, end = sf_min(begin + share, call->args.stretch_count);
    sf_index own = 0, total;
    for (sf_index i = begin; i < end; i++)
        own += sf_stretch_row(call, i)[digit];
    sf_index before = sf_index_prefix(call, shared, own, &total);
    for (sf_index i = begin; i < end; i++) {
        const sf_index count = sf_stretch_row(call, i)[digit];
        sf_stretch_row(call, i)[digit] = before;
        before += count;
    }
    if (sf_lane() == 0)
        sf_stretch_row(call, call->args.stretch_count)[digit] = total;
}
