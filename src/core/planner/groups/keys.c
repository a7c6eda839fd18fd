/* Chooses how to reduce by key, and plans the making of prepared groupings. */

#include "core/planner/groups/groups.h"
#include "core/problem/grouping.h"
#include "core/problem/operators.h"
#include "core/problem/types.h"

enum {
    /* A larger element costs more to move in every pass than to gather once. */
    LARGEST_CARRIED = 8,
    /* The sort's scratch stays within this many times the input, wherever positions alone can. */
    SCRATCH_RATIO = 3,
    /* A route's chunks fit a first-level cache, unless that would make them so many that a cache
     * line from each overflows the last level. */
    CHUNK_BITS = 12,
    MOST_CHUNKS_BITS = 16,
    ROUTE_GROUP_SIZE = 256,
    ROUTE_ITEMS = 16
};

enum { ATOMICS = SF_STYLE_COUNT, SCHEDULE_COUNT };
static const char *const schedules[SCHEDULE_COUNT] = {"sort", "cpu_sort", "general", "atomics"};

/* Whether the folds need nothing of an element but the first input's value. */
static bool can_carry_values(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    for (int i = 0; i < job->folds.count; i++) {
        const samefold_op op = job->folds.folds[i].op;
        if (op == SAMEFOLD_NO_OP || sf_operator(op)->family == SF_POSITION)
            return false;
    }
    const sf_operand *first = &problem->operands[0], *second = &problem->operands[1];
    return first->role == SF_INPUT && second->role != SF_INPUT && second->role != SF_MASK &&
           sf_type(first->layout.type)->size <= LARGEST_CARRIED && job->geometry.kept.count == 1 &&
           problem->index_axes == 0;
}

static samefold_status reserve_values(sf_job *job, int64_t *offset)
{
    return sf_reserve_scratch(job, job->geometry.reduced.count,
                              sf_type(job->problem->operands[0].layout.type)->size, offset);
}

/* Plans the folds with a dense copy in the scratch, at `values`, standing in for the first input.
 */
static samefold_status fold_values(const sf_grouper *grouper, const sf_segments *segments,
                                   int64_t values)
{
    const int64_t count = grouper->job->geometry.reduced.count;
    sf_problem problem = *grouper->job->problem;
    sf_operand *input = &problem.operands[0];
    input->layout.begin = 0;
    input->layout.end = count * sf_type(input->layout.type)->size;
    input->place = (sf_place){0};

    sf_job job = *grouper->job;
    job.problem = &problem;
    for (int i = 0; i < job.folds.count; i++)
        job.folds.folds[i].result =
            problem.results + (job.folds.folds[i].result - grouper->job->problem->results);
    sf_axes_reset(&job.geometry.reduced, count);
    job.geometry.reduced.axes[0].steps[0] = 1;
    job.geometry.lead = 0;

    sf_grouper dense = *grouper;
    dense.job = &job;
    dense.stand_ins[dense.stand_in_count++] = (sf_stand_in){0, values};
    return sf_plan_segments(&dense, segments);
}

static samefold_status reserve_keys(sf_job *job, sf_sort *sort)
{
    return sf_reserve_scratch(job, sort->stores_keys ? job->geometry.reduced.count : 0,
                              sort->key_size, &sort->sorted.keys);
}

static sf_sort sort_by_bin(const sf_problem *problem)
{
    const int bits = sf_ceil_log2(problem->bin_count);
    return (sf_sort){.bit_count = bits,
                     .key_size = (int)sf_ceil_power_of_two(sf_divide_up(bits, 8)),
                     .stores_keys = sf_digit_count(bits) > 1};
}

/* Whether keys can travel beside positions within the limit on scratch. */
static bool has_room_for_keys(const sf_grouper *grouper, const sf_sort *sort)
{
    const sf_problem *problem = grouper->job->problem;
    int64_t input_size = 0;
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_streamed(problem, &problem->operands[i]))
            input_size += sf_type(problem->operands[i].layout.type)->size;
    return 2 * (sort->key_size + sf_type(grouper->position_type)->size) <
           SCRATCH_RATIO * input_size;
}

static samefold_status sort_and_fold(const sf_grouper *grouper)
{
    sf_job *job = grouper->job;
    const int position_size = sf_type(grouper->position_type)->size;
    sf_sort sort = sort_by_bin(job->problem);
    sort.carries_values = grouper->style != SF_GENERAL_STYLE && can_carry_values(job);
    sort.stores_keys &= sort.carries_values || has_room_for_keys(grouper, &sort);
    SF_TRY(reserve_keys(job, &sort));
    SF_TRY(sort.carries_values ? reserve_values(job, &sort.sorted.payloads)
                               : sf_reserve_scratch(job, job->geometry.reduced.count, position_size,
                                                    &sort.sorted.payloads));
    SF_TRY(sf_reserve_scratch(job, job->problem->bin_count + 1, position_size, &sort.offsets));
    SF_TRY(sf_plan_sort(grouper, &sort));

    sf_grouper sorted = *grouper;
    sorted.stand_ins[sorted.stand_in_count++] =
        (sf_stand_in){sf_grouping_operand(job->problem), sort.offsets};
    const sf_segments segments = {.offset_type = grouper->position_type,
                                  .offset_step = 1,
                                  .gathers = !sort.carries_values,
                                  .positions = sort.sorted.payloads - sort.offsets};
    return sort.carries_values ? fold_values(&sorted, &segments, sort.sorted.payloads)
                               : sf_plan_segments(&sorted, &segments);
}

/* ---- Prepared groupings: see core/problem/grouping.h ---- */

/* In bytes. */
static int64_t list_start(const sf_grouper *grouper, sf_grouping_list list)
{
    const sf_job *job = grouper->job;
    return sf_grouping_start(list, job->problem->bin_count, job->geometry.reduced.count) *
           sf_type(grouper->position_type)->size;
}

static samefold_status make_grouping(const sf_grouper *grouper)
{
    sf_job *job = grouper->job;
    sf_sort sort = sort_by_bin(job->problem);
    const bool routed = job->problem->flags & SF_ROUTED;
    SF_TRY(sf_reserve_scratch(job, list_start(grouper, sf_grouping_end(routed)), 1, &sort.offsets));
    SF_TRY(reserve_keys(job, &sort));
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

static samefold_status use_grouping(const sf_grouper *grouper)
{
    sf_job *job = grouper->job;
    const bool routed = (job->problem->flags & SF_ROUTED) && grouper->style != SF_GENERAL_STYLE &&
                        can_carry_values(job);
    const sf_segments segments = {
        .offset_type = grouper->position_type,
        .offset_step = 1,
        .gathers = true,
        .positions = list_start(grouper, routed ? SF_SECOND_LEG : SF_SORTED_POSITIONS)};
    if (!routed)
        return sf_plan_segments(grouper, &segments);

    int64_t values;
    SF_TRY(reserve_values(job, &values));
    SF_TRY(plan_first_leg(grouper, values));
    return fold_values(grouper, &segments, values);
}

static samefold_status plan(sf_job *job)
{
    const sf_problem *problem = job->problem;
    sf_grouper grouper = sf_grouper_make(job, schedules);
    if (problem->flags & SF_MAKES_GROUPING) {
        grouper.position_type = problem->operands[problem->results[0].output].layout.type;
        return make_grouping(&grouper);
    }
    const sf_operand *grouping = &problem->operands[sf_grouping_operand(problem)];
    if (grouping->role == SF_GROUPING) {
        grouper.position_type = grouping->layout.type;
        return use_grouping(&grouper);
    }
    if (sf_is_forced(job, grouper.schedule) || !sf_allows_atomics(job))
        return sort_and_fold(&grouper);
    grouper.schedule = schedules[ATOMICS];
    return sf_plan_atomics(&grouper);
}

static const char *schedule_name(int position)
{
    return position >= 0 && position < SCHEDULE_COUNT ? schedules[position] : NULL;
}

const sf_planner sf_key_planner = {plan, schedule_name};
