/* A crew is the lanes that share one row: SF_TEAMS teams of SF_TEAM_SIZE lanes. Each team has a run
 * of the row to itself, which is a subtree, and takes it in steps. In a step each lane takes
 * SF_ROUNDS patches, and in each round neighbouring lanes take neighbouring patches.
 *
 * If SF_DEPTH is 0 there is one step, and the row stays in registers from stage to stage. Otherwise
 * there are up to 2^SF_DEPTH, and each stage reads the row again, from the cache.
 *
 * A group holds one or more crews. If SF_CLUSTER_SIZE, a crew is instead a cluster of groups. */

//! needs parts/patches/blocks.cl parts/elements/values.cl
//! needs dialect/ptx_clusters.cl if SF_CLUSTER_SIZE
//! settings SF_TEAMS SF_TEAM_SIZE SF_ROUNDS SF_DEPTH
//! arguments steps

#define SF_CREW_SIZE (SF_TEAMS * SF_TEAM_SIZE)
#define SF_DECLARE_BLOCKS(array) array##_blocks array;

typedef struct {
    SF_READ(SF_DECLARE_BLOCKS)
    sf_outputs values[SF_HEIGHT]; /* Of the steps that have one for each element. */
} sf_held_patch;

/* What a lane knows of its row. The compiler keeps only what a later stage uses. */
typedef struct {
    bool exists; /* A crew past the last row still takes part in every exchange. */
    sf_index output;
    sf_outputs values; /* Of the steps that have one for each row. */
    sf_held_patch patches[SF_ROUNDS];
} sf_held_row;

#if SF_CLUSTER_SIZE
FUNCTION i64 sf_crew(void) { return (u32)sf_group() / SF_CLUSTER_SIZE; }

FUNCTION int sf_lane_in_row(void)
{
    return (u32)sf_group() % SF_CLUSTER_SIZE * SF_GROUP_SIZE + sf_lane();
}
#else
FUNCTION i64 sf_crew(void)
{
    return (i64)sf_group() * (SF_GROUP_SIZE / SF_CREW_SIZE) + sf_lane() / SF_CREW_SIZE;
}

FUNCTION int sf_lane_in_row(void) { return (u32)sf_lane() % SF_CREW_SIZE; }
#endif

FUNCTION int sf_step_count(const sf_call *call)
{
    return SF_DEPTH == 0 ? 1 : (int)call->args.steps;
}

/* Finds a lane's patch. False if that lies past the row's end. */
FUNCTION bool sf_find_patch(const sf_call *call, const sf_held_row *row, int step, int round,
                            sf_window *window)
{
    const sf_index team = (u32)sf_lane_in_row() / SF_TEAM_SIZE;
    const sf_index patch =
        ((team * sf_step_count(call) + step) * SF_ROUNDS + round) * SF_TEAM_SIZE +
        (u32)sf_lane_in_row() % SF_TEAM_SIZE;
    if (!row->exists || patch >= sf_patch_count(call))
        return false;
    sf_move_across(call, window, row->output);
    sf_move_down(call, window, patch);
    return true;
}
