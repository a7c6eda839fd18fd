/* The lists that passes hand on, and the offsets and positions among them. */

typedef SF_JOIN(i, SF_POSITION_BITS) sf_listed;

/* An area is a byte offset into the scratch, or the complement of one into SF_AREA_BUFFER: the
 * caller's offsets, or a prepared grouping. */
FUNCTION GLOBAL u8 *sf_area(const sf_call *call, i64 area)
{
    return area >= 0 ? sf_scratch(call, area) : call->buffers[SF_AREA_BUFFER] + ~area;
}

FUNCTION GLOBAL sf_listed *sf_list(const sf_call *call, i64 area)
{
    return (GLOBAL sf_listed *)sf_area(call, area);
}

/* This lane's number in the whole launch. */
FUNCTION i64 sf_task(void) { return (i64)sf_group() * SF_GROUP_SIZE + sf_lane(); }
