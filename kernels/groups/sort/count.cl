/* Counts the digits of one stretch, and reports its bad keys. */

#define SF_SHARES
typedef struct {
    u32 counts[SF_RADIX];
} sf_shared;

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_index end = sf_stretch_end(call);
    for (int digit = sf_lane(); digit < SF_RADIX; digit += SF_GROUP_SIZE)
        shared->counts[digit] = 0;
    sf_barrier();

    for (sf_index first = sf_stretch_begin(call) + sf_lane(); first < end;
         first += SF_ITEMS * SF_GROUP_SIZE) {
        sf_index keys[SF_ITEMS];
        UNROLL
        for (int i = 0; i < SF_ITEMS; i++)
            keys[i] = sf_read_key(call, sf_min(first + i * SF_GROUP_SIZE, end - 1));
        UNROLL
        for (int i = 0; i < SF_ITEMS; i++) {
            const sf_index item = first + i * SF_GROUP_SIZE;
            if (item < end && keys[i] >= 0)
                sf_local_add(&shared->counts[sf_digit(call, keys[i])], 1u);
#if SF_FIRST_PASS
            else if (item < end)
                sf_reject_key(call, item);
#endif
        }
    }
    sf_barrier();
    for (int digit = sf_lane(); digit < SF_RADIX; digit += SF_GROUP_SIZE)
        sf_table_row(call, digit)[sf_group()] = shared->counts[digit];
}
