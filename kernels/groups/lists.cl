/* Lists of positions, as sorts and prepared groupings hold them. */

//! settings SF_POSITION_BITS

/* An entry in a list of positions, or of offsets among them. */
typedef SF_JOIN(i, SF_POSITION_BITS) sf_listed;

FUNCTION GLOBAL const sf_listed *sf_list(const sf_call *call, int buffer, i64 offset)
{
    return (GLOBAL const sf_listed *)(call->buffers[buffer] + offset);
}
