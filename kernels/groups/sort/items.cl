/* The items that a pass of the sort reads: a key, and a payload that is a position or a value.
 *
 * The first pass reads the caller's keys, and leaves out the bad ones. Later passes read the keys
 * that the pass before them stored, or unless SF_STORES_KEYS look them up by position. */

typedef SF_JOIN(u, SF_KEY_BITS) sf_key;

/* How many items the first pass kept. */
FUNCTION GLOBAL sf_index *sf_kept_count(const sf_call *call)
{
    return (GLOBAL sf_index *)sf_scratch(call, call->plan.kept_count);
}

FUNCTION sf_index sf_stretch_begin(const sf_call *call)
{
    return (sf_index)sf_group() * call->plan.stretch_length;
}

FUNCTION sf_index sf_stretch_end(const sf_call *call)
{
    const sf_index count = SF_FIRST_PASS ? call->plan.position_count : *sf_kept_count(call);
    const sf_index begin = sf_stretch_begin(call);
    return begin + sf_min(count - begin, call->plan.stretch_length);
}

/* Negative for a bad key. */
FUNCTION sf_index sf_read_key(const sf_call *call, sf_index item)
{
#if SF_FIRST_PASS
    return sf_bin_at(call, item);
#elif SF_STORES_KEYS
    return (sf_index)((GLOBAL const sf_key *)sf_area(call, call->plan.source_keys))[item];
#else
    return sf_bin_at(call, (sf_index)sf_list(call, call->plan.source_payloads)[item]);
#endif
}

FUNCTION int sf_digit(const sf_call *call, sf_index key)
{
    return (int)(key >> call->plan.digit_shift & call->plan.digit_mask);
}
