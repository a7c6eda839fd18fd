/* The CPU schedule for a chain whose folds all run along the same rows. A lane takes each of its
 * rows through every stage, so only the first stage reads the row from beyond the cache. */

//! needs parts/chains/cpu_stage.cl
//! settings SF_STAGES:count
//! arguments rows_per_group

#define SF_GROUP_FROM_CALL
#define SF_SHARES
#define SF_RUN_STAGE(number) sf_stage##number##_run(call, shared, &row);

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_index first = call->group * call->args.rows_per_group;
    const sf_index end = sf_min(first + call->args.rows_per_group, sf_output_count(call));
    sf_held_row row;
    row.exists = true;
    for (row.output = first; row.output < end; row.output++) {
        SF_STAGES(SF_RUN_STAGE)
    }
}
