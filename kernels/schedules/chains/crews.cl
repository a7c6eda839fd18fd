/* The GPU schedule for a chain whose folds all run along the same rows, such as a softmax. One crew
 * of lanes takes a row through every stage, so no step's value goes to memory unless it is an
 * output. parts/chains/crew.cl says how the crew shares the row out. */

//! needs parts/chains/stage.cl
//! settings SF_STAGES:count

#define SF_SHARES
#define SF_RUN_STAGE(number) sf_stage##number##_run(call, shared, &row);

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const i64 output = (i64)sf_group() * (SF_GROUP_SIZE / SF_CREW_SIZE) + sf_lane() / SF_CREW_SIZE;
    sf_held_row row;
    row.exists = output < sf_output_count(call);
    row.output = (sf_index)output;
    SF_STAGES(SF_RUN_STAGE)
}
