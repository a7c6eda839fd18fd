/* The first leg of a prepared grouping's route: copies the first input to the scratch, in the order
 * of a list of positions. */

//! needs groups/lists.cl parts/elements/track.cl
//! settings SF_ITEMS SF_GROUPING_BUFFER
//! arguments positions:i64 values:i64 bin_count

FUNCTION void sf_main(sf_call *call)
{
    GLOBAL const sf_listed *positions = sf_list(call, SF_GROUPING_BUFFER, call->args.positions);
    GLOBAL sf_array0_stored *values =
        (GLOBAL sf_array0_stored *)sf_scratch(call, call->args.values);
    const sf_index count = (sf_index)sf_list(call, SF_GROUPING_BUFFER, 0)[call->args.bin_count];
    const sf_index first = (sf_index)sf_group() * (SF_GROUP_SIZE * SF_ITEMS) + sf_lane();
    if (first >= count)
        return;

    sf_array0_stored held[SF_ITEMS];
    UNROLL
    for (int i = 0; i < SF_ITEMS; i++) {
        const sf_index item = sf_min(first + i * SF_GROUP_SIZE, count - 1);
        held[i] = *sf_array0_near(call, 0, (sf_index)positions[item], 0, 0);
    }
    UNROLL
    for (int i = 0; i < SF_ITEMS; i++)
        if (first + i * SF_GROUP_SIZE < count)
            values[first + i * SF_GROUP_SIZE] = held[i];
}
