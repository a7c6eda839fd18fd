/* The items that a pass of the sort reads: a key, and a payload that is a position or a value.
 *
 * The first pass reads the caller's keys, and leaves out the bad ones. Later passes read the keys
 * that the pass before them stored, or unless SF_STORES_KEYS look them up by position. */

//! needs groups/lists.cl
//! needs groups/keys.cl if SF_FIRST_PASS
//! needs groups/keys.cl unless SF_STORES_KEYS
//! settings SF_FIRST_PASS SF_STORES_KEYS SF_KEY_BITS
//! arguments bin_count bin_offsets:i64 source_keys:i64 source_payloads:i64 position_count
//! arguments tile_length digit_shift digit_mask

typedef SF_JOIN(u, SF_KEY_BITS) sf_key;

/* The first pass writes the last offset, which is the number of items that it kept. */
FUNCTION GLOBAL sf_listed *sf_bin_offsets(const sf_call *call)
{
    return (GLOBAL sf_listed *)sf_scratch(call, call->args.bin_offsets);
}

FUNCTION sf_index sf_item_count(const sf_call *call)
{
    return SF_FIRST_PASS ? call->args.position_count
                         : (sf_index)sf_bin_offsets(call)[call->args.bin_count];
}

FUNCTION int sf_tile_item_count(const sf_call *call, sf_index tile)
{
    const i64 left = sf_item_count(call) - (i64)tile * call->args.tile_length;
    return (int)i64_min(i64_max(left, 0), call->args.tile_length);
}

/* Negative for a bad key. */
FUNCTION sf_index sf_read_key(const sf_call *call, sf_index item)
{
#if SF_FIRST_PASS
    return sf_bin_at(call, item);
#elif SF_STORES_KEYS
    return (sf_index)((GLOBAL const sf_key *)sf_scratch(call, call->args.source_keys))[item];
#else
    GLOBAL const sf_listed *positions =
        (GLOBAL sf_listed *)sf_scratch(call, call->args.source_payloads);
    return sf_bin_at(call, (sf_index)positions[item]);
#endif
}

FUNCTION int sf_digit(const sf_call *call, sf_index key)
{
    return (int)(key >> call->args.digit_shift & call->args.digit_mask);
}
