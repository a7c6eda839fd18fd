/* A seat is the SF_PARTS lanes that have the same outputs. Each takes SF_PART_LENGTH elements of
 * the inner axis, which are a subtree. With several parts a lane has room for several outputs of a
 * long axis, so that it reads local memory less often.
 *
 * Neighbouring lanes of a sub-group have the same part, since they can then share such reads. */

//! settings SF_PARTS SF_PART_LENGTH SF_INNER_LENGTH=0

#define SF_SEATS (SF_GROUP_SIZE / SF_PARTS)
#define SF_SEATS_ABREAST (SF_PARTS > 1 ? SF_SUBGROUP_SIZE / SF_PARTS : 1)

FUNCTION int sf_own_part(void) { return (u32)sf_lane() / SF_SEATS_ABREAST % SF_PARTS; }

FUNCTION int sf_own_seat(void)
{
    return (u32)sf_lane() / (SF_SEATS_ABREAST * SF_PARTS) * SF_SEATS_ABREAST +
           (u32)sf_lane() % SF_SEATS_ABREAST;
}

/* Parts that pass the end of the inner axis start it again, so that the caller's code sees only
 * real elements. What those give is thrown away. */
FUNCTION int sf_wrap_inner(int number)
{
    const bool passes_end = SF_PARTS > 1 && SF_PARTS * SF_PART_LENGTH > SF_INNER_LENGTH;
    return passes_end && number >= SF_INNER_LENGTH ? number - SF_INNER_LENGTH : number;
}
