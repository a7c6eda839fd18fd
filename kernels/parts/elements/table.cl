/* A table, which expressions index freely. A template; SF_AXES(X) applies X to each axis. */

//! template sf_array
//! parameters SF_NUMBER SF_BUFFER SF_TYPE:type SF_VALUE_TYPE:type SF_AXES:count
//! arguments shape:unsigned[] strides:unsigned[]

#define SF_READS_TABLES
#define SF_INDEX_PARAMETER(axis) , i64 index##axis
#define SF_ADD_INDEX(axis)                                                                         \
    inside &= (u64)index##axis < (u64)call->args.THIS(shape)[axis];                                \
    offset += (sf_unsigned)index##axis * call->args.THIS(strides)[axis];

#define SF_CLAMP_INDEX(axis)                                                                       \
    offset += sf_clamp_index(call, index##axis, call->args.THIS(shape)[axis]) *                    \
              call->args.THIS(strides)[axis];

/* Finds the first index that is out of range. */
#define SF_BLAME_INDEX(axis)                                                                       \
    culprit = innocent ? (u64)index##axis : culprit;                                               \
    innocent &= (u64)index##axis < (u64)call->args.THIS(shape)[axis];

FUNCTION SF_VALUE_TYPE THIS(at)(sf_call *call SF_AXES(SF_INDEX_PARAMETER))
{
    typedef SF_JOIN(sf_stored_, SF_TYPE) stored;
    GLOBAL const stored *elements = (GLOBAL const stored *)call->buffers[SF_BUFFER];
    sf_unsigned offset = 0;
    if (call->guesses) {
        SF_AXES(SF_CLAMP_INDEX)
        return SF_JOIN(sf_load_, SF_TYPE)(elements[(sf_index)offset]);
    }
    bool inside = true;
    SF_AXES(SF_ADD_INDEX)
    stored element = {0};
    if (inside) {
        element = elements[(sf_index)offset];
    } else {
        bool innocent = true;
        u64 culprit = 0;
        SF_AXES(SF_BLAME_INDEX)
        call->bad_table = u32_min(call->bad_table, SF_NUMBER);
        call->bad_indices[SF_NUMBER] = u64_min(call->bad_indices[SF_NUMBER], culprit);
    }
    return SF_JOIN(sf_load_, SF_TYPE)(element);
}
