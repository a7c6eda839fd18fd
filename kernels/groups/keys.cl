/* The caller's keys, whose stream is SF_KEYS. */

#define KEYS(name) SF_JOIN(SF_KEYS, _##name)
#define SF_NO_BIN (-1)

FUNCTION sf_index sf_bin_of(const sf_call *call, KEYS(stored) stored)
{
    const u64 key = (u64)SF_JOIN(sf_load_, SF_KEY_TYPE)(stored);
    return key < (u64)call->plan.bin_count ? (sf_index)key : SF_NO_BIN;
}

FUNCTION sf_index sf_bin_at(const sf_call *call, sf_index position)
{
    return sf_bin_of(call, *KEYS(near)(call, 0, position, 0, 0));
}

FUNCTION void sf_reject_key(const sf_call *call, sf_index position)
{
    if (!call->plan.drops_bad_keys)
        sf_report(call, SF_BAD_KEY, position);
}
