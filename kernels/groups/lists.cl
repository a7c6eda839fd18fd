/* What every kernel for segments or keys starts with. */

/* An entry in a list of positions, or of offsets among them. */
typedef SF_JOIN(i, SF_POSITION_BITS) sf_listed;

/* The offsets of segments or bins are in SF_OFFSETS_BUFFER, and any lists that go with them lie a
 * number of bytes from there. */
FUNCTION GLOBAL const sf_listed *sf_list(const sf_call *call, i64 distance)
{
    return (GLOBAL const sf_listed *)(call->buffers[SF_OFFSETS_BUFFER] + distance);
}

/* This lane's number in the whole launch. */
FUNCTION i64 sf_task(void) { return (i64)sf_group() * SF_GROUP_SIZE + sf_lane(); }
