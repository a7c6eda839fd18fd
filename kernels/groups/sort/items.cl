/* The items that a pass of the sort reads: a key, and a payload that is a position or a value.
 *
 * The first pass reads the caller's keys, and leaves out the bad ones. Later passes read the keys
 * that the pass before them stored, or unless SF_STORES_KEYS look them up by position. */

typedef SF_JOIN(u, SF_KEY_BITS) sf_key;

/* The first pass writes the last offset, which is the number of items that it kept. */
FUNCTION GLOBAL sf_listed *sf_bin_offsets(const sf_call *call)
{
    return (GLOBAL sf_listed *)sf_scratch(call, call->plan.bin_offsets);
}

FUNCTION sf_index sf_item_count(const sf_call *call)
{
    return SF_FIRST_PASS ? call->plan.position_count
                         : (sf_index)sf_bin_offsets(call)[call->plan.bin_count];
}

FUNCTION int sf_tile_item_count(const sf_call *call, sf_index tile)
{
    const i64 left = sf_item_count(call) - (i64)tile * call->plan.tile_length;
    return (int)i64_min(i64_max(left, 0), call->plan.tile_length);
}

/* Negative for a bad key. */
FUNCTION sf_index sf_read_key(const sf_call *call, sf_index item)
{
#if SF_FIRST_PASS
    return sf_bin_at(call, item);
#elif SF_STORES_KEYS
    return (sf_index)((GLOBAL const sf_key *)sf_scratch(call, call->plan.source_keys))[item];
#else
    GLOBAL const sf_listed *positions =
        (GLOBAL sf_listed *)sf_scratch(call, call->plan.source_payloads);
    return sf_bin_at(call, (sf_index)positions[item]);
#endif
}

FUNCTION int sf_digit(const sf_call *call, sf_index key)
{
    return (int)(key >> call->plan.digit_shift & call->plan.digit_mask);
}
