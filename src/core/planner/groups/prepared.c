/* Plans the making and the use of prepared groupings; see core/problem/grouping.h. */

#include "core/planner/groups/groups.h"
#include "core/problem/grouping.h"
#include "core/problem/types.h"

enum {
    /* A route's chunks fit a first-level cache, unless that would make them so many that a cache
     * line from each overflows the last level. */
    CHUNK_BITS = 12,
    MOST_CHUNKS_BITS = 16,
    ROUTE_GROUP_SIZE = 256,
    ROUTE_ITEMS = 16
};

/* In bytes. */
static int64_t list_start(const sf_grouper *grouper, sf_grouping_list list)
{
    const sf_job *job = grouper->job;
    return sf_grouping_start(list, job->problem->bin_count, job->geometry.reduced.count) *
           sf_type(grouper->position_type)->size;
}

samefold_status sf_plan_grouping(const sf_grouper *grouper)
{
    sf_job *job = grouper->job;
    sf_sort sort = sf_sort_by_bin(job->problem);
    const bool routed = job->problem->flags & SF_ROUTED;
    /* The grouping comes first in the scratch, so its lists need no other base. */
    SF_TRY(sf_reserve_scratch(job, list_start(grouper, sf_grouping_end(routed)), 1, &sort.offsets));
    SF_TRY(sf_reserve_keys(job, &sort));
    sort.sorted.payloads = list_start(grouper, SF_SORTED_POSITIONS);
    SF_TRY(sf_plan_sort(grouper, &sort));
    if (!routed)
        return SAMEFOLD_OK;

    const int bits = sf_ceil_log2(job->geometry.reduced.count);
    const int chunk_bits = (int)sf_min(
        sf_override(job->overrides->lanes, sf_max(CHUNK_BITS, bits - MOST_CHUNKS_BITS)), bits);
    return sf_plan_sort(grouper, &(sf_sort){.first_bit = chunk_bits,
                                            .bit_count = bits - chunk_bits,
                                            .key_size = sf_type(grouper->position_type)->size,
                                            .stores_keys = true,
                                            .inverts = true,
                                            .source_keys = sort.sorted.payloads,
                                            .sorted = {list_start(grouper, SF_FIRST_LEG),
                                                       list_start(grouper, SF_SECOND_LEG)},
                                            .offsets = sort.offsets});
}

static samefold_status plan_first_leg(const sf_grouper *grouper, int64_t values)
{
    const sf_job *job = grouper->job;
    const int64_t group_size =
        sf_group_size(job, grouper->style == SF_GPU_STYLE ? ROUTE_GROUP_SIZE : ROUTE_ITEMS);
    sf_draft draft;
    sf_begin_step(&draft, grouper, group_size);
    sf_add_geometry(&draft, &job->geometry);
    sf_add_stream(&draft, 0, SF_NO_CONSTANT_STEPS);
    sf_define(&draft, "SF_ITEMS", ROUTE_ITEMS);
    sf_wide_argument(&draft, "positions", list_start(grouper, SF_FIRST_LEG));
    sf_wide_argument(&draft, "values", values);
    sf_argument(&draft, "bin_count", job->problem->bin_count);
    sf_text_add(&draft.pass.summary, "sorts the values within chunks");
    return sf_finish_tasks(&draft, "groups/sort/route.cl",
                           sf_divide_up(job->geometry.reduced.count, ROUTE_ITEMS));
}

samefold_status sf_plan_with_grouping(const sf_grouper *grouper)
{
    sf_job *job = grouper->job;
    const bool routed = (job->problem->flags & SF_ROUTED) && grouper->style != SF_GENERAL_STYLE &&
                        sf_can_carry_values(job);
    const sf_segments segments = {
        .offset_type = grouper->position_type,
        .offset_step = 1,
        .gathers = true,
        .positions = list_start(grouper, routed ? SF_SECOND_LEG : SF_SORTED_POSITIONS)};
    if (!routed)
        return sf_plan_segments(grouper, &segments);

    int64_t values;
    SF_TRY(sf_reserve_values(job, &values));
    SF_TRY(plan_first_leg(grouper, values));
    return sf_fold_values(grouper, &segments, values);
}
