/* Counts the digits of one stretch, and reports its bad keys. */

//! needs groups/sort/table.cl groups/sort/items.cl groups/counters.cl
//! settings SF_ITEMS

#define SF_SHARES
typedef struct {
    u32 counts[SF_RADIX];
} sf_shared;

FUNCTION void sf_count_tile(sf_call *call, LOCAL sf_shared *shared, sf_index tile)
{
    const sf_index first = tile * call->args.tile_length;
    const int count = sf_tile_item_count(call, tile);
    for (int own = sf_lane(); own < count; own += SF_ITEMS * SF_GROUP_SIZE) {
        sf_index keys[SF_ITEMS];
        UNROLL
        for (int i = 0; i < SF_ITEMS; i++)
            keys[i] = sf_read_key(call, first + i32_min(own + i * SF_GROUP_SIZE, count - 1));
        UNROLL
        for (int i = 0; i < SF_ITEMS; i++) {
            const int item = own + i * SF_GROUP_SIZE;
            if (item < count && keys[i] >= 0)
                sf_local_add(&shared->counts[sf_digit(call, keys[i])], 1u);
#if SF_FIRST_PASS
            else if (item < count)
                sf_reject_key(call, first + item);
#endif
        }
    }
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_index first = (sf_index)sf_group() * call->args.stretch_tiles.size;
    const sf_index end = sf_min(first + call->args.stretch_tiles.size, call->args.tile_count);
    for (int digit = sf_lane(); digit < SF_RADIX; digit += SF_GROUP_SIZE)
        shared->counts[digit] = 0;
    for (sf_index tile = first; tile < end; tile++) {
        for (int digit = sf_lane(); digit < SF_RADIX; digit += SF_GROUP_SIZE)
            sf_tile_row(call, tile)[digit] = shared->counts[digit];
        sf_barrier();
        sf_count_tile(call, shared, tile);
        sf_barrier();
    }
    for (int digit = sf_lane(); digit < SF_RADIX; digit += SF_GROUP_SIZE)
        sf_stretch_row(call, sf_group())[digit] = shared->counts[digit];
}
