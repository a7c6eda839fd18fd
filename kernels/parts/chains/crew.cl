/* A crew is the lanes that share one row. In a group it has SF_TEAMS teams of SF_TEAM_SIZE lanes.
 * Each team has a run of the row to itself, which is a subtree, and takes it in steps. In a step
 * each lane takes SF_ROUNDS patches, and in each round neighbouring lanes take neighbouring
 * patches.
 *
 * If SF_DEPTH is 0 there is one step, and the row stays in registers from stage to stage. Otherwise
 * there are up to 2^SF_DEPTH, and each stage reads the row again, from the cache.
 *
 * A group holds one or more crews, one after another, or else SF_ABREAST: neighbouring teams then
 * belong to neighbouring crews. That suits outputs that are neighbours in memory. It also suits
 * rows that end early in a team's run, since those teams then share a sub-group.
 *
 * If SF_CLUSTER_SIZE, each crew has teams in every group of a cluster. */

//! needs parts/patches/window.cl parts/trees/unrolled.cl
//! needs dialect/ptx_clusters.cl if SF_CLUSTER_SIZE
//! settings SF_TEAMS SF_TEAM_SIZE SF_ROUNDS SF_DEPTH SF_ABREAST SF_TAIL SF_LONE_TAIL
//! arguments steps ahead

#define SF_SHARE_SIZE (SF_TEAMS * SF_TEAM_SIZE) /* The lanes that a crew has in one group. */
#define SF_CREWS (SF_GROUP_SIZE / SF_SHARE_SIZE)
#define SF_CREW_GROUPS (SF_CLUSTER_SIZE ? SF_CLUSTER_SIZE : 1)
#define SF_ROUND_LENGTH (SF_TEAM_SIZE * SF_HEIGHT)

FUNCTION int sf_lane_in_team(void) { return (u32)sf_lane() % SF_TEAM_SIZE; }

FUNCTION int sf_crew_in_group(void)
{
    return SF_CREWS == 1 ? 0
           : SF_ABREAST  ? (u32)sf_lane() / SF_TEAM_SIZE % SF_CREWS
                         : (u32)sf_lane() / SF_SHARE_SIZE;
}

FUNCTION int sf_lane_in_share(void)
{
    return SF_CREWS == 1 ? sf_lane()
           : SF_ABREAST
               ? (u32)sf_lane() / (SF_CREWS * SF_TEAM_SIZE) * SF_TEAM_SIZE + sf_lane_in_team()
               : (u32)sf_lane() % SF_SHARE_SIZE;
}

FUNCTION int sf_group_in_cluster(void) { return (u32)sf_group() % SF_CREW_GROUPS; }

FUNCTION int sf_lane_in_row(void)
{
    return sf_group_in_cluster() * SF_SHARE_SIZE + sf_lane_in_share();
}

FUNCTION sf_unsigned sf_crew(void)
{
    return (sf_unsigned)((u32)sf_group() / SF_CREW_GROUPS) * SF_CREWS + sf_crew_in_group();
}

FUNCTION int sf_step_count(const sf_call *call)
{
    return SF_DEPTH == 0 ? 1 : (int)call->args.steps;
}

/* What a team takes in one step: `length` elements, which are none past the row's end. */
typedef struct {
    sf_index output, position;
    int length;
} sf_run;

/* For a crew that has a row, if `exists`. */
FUNCTION sf_run sf_find_run(const sf_call *call, bool exists, sf_index output, int step)
{
    const sf_index team = (u32)sf_lane_in_row() / SF_TEAM_SIZE;
    const sf_index patch = (team * sf_step_count(call) + step) * SF_ROUNDS * SF_TEAM_SIZE;
    sf_run run = {output, sf_min(patch, sf_patch_count(call) - 1) * SF_HEIGHT, 0};
    if (exists && patch < sf_patch_count(call))
        run.length =
            (int)sf_min(sf_position_count(call) - run.position, SF_ROUNDS * SF_ROUND_LENGTH);
    return run;
}

/* The elements that are left for this round and later ones. It can be negative. */
FUNCTION int sf_rest_of_run(sf_run run, int round) { return run.length - round * SF_ROUND_LENGTH; }

FUNCTION bool sf_has_patch(sf_run run, int round)
{
    return sf_lane_in_team() * SF_HEIGHT < sf_rest_of_run(run, round);
}

/* For a lane that has one. If SF_TAIL is not 0, it is the height of the row's last patch, and
 * SF_LONE_TAIL says whether that patch has its round to itself. */
FUNCTION sf_window sf_find_patch(sf_run run, int round)
{
    const int first = round * SF_ROUND_LENGTH + sf_lane_in_team() * SF_HEIGHT;
    sf_window window = {run.output, run.position + first, 1, SF_HEIGHT};
    if (!SF_WHOLE_HEIGHT && run.length - first < SF_HEIGHT)
        window.height = SF_TAIL ? SF_TAIL : run.length - first;
    return window;
}

FUNCTION bool sf_is_tail(sf_window window) { return SF_TAIL && window.height < SF_HEIGHT; }

/* The same window, with a height that is a constant. */
FUNCTION sf_window sf_as_tail(sf_window window)
{
    window.height = SF_TAIL;
    return window;
}

/* The word that starts `bytes` into `low`, and goes on in `high`. */
FUNCTION u32 sf_slide(u32 low, u32 high, int bytes)
{
    return (u32)(((u64)high << 32 | low) >> bytes * 8);
}

/* The root of the first `height` of a patch's leaves. */
FUNCTION sf_state sf_fold_first(const sf_state *elements, int height)
{
    SF_FOLD_UNROLLED(root, SF_HEIGHT, down, down < height ? elements[down] : sf_hole());
    return root;
}
