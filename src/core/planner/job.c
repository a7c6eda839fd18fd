#include "core/planner/job.h"

#include <inttypes.h>
#include <string.h>

#include "core/problem/types.h"

/* 32-bit indices stop short of 2^31, to leave room for the tiles that hang over an edge. */
#define NARROW_INDEX_LIMIT ((INT64_C(1) << 31) - (INT64_C(1) << 24))

samefold_status sf_reserve_scratch(const sf_job *job, int64_t count, int64_t item_size,
                                   int64_t *offset)
{
    *offset = sf_round_up(job->recipe->scratch_size, SF_SCRATCH_ALIGNMENT);
    if (count > (job->device->largest_buffer - *offset) / item_size)
        return SF_FAIL(SAMEFOLD_ERROR_MEMORY,
                       "the problem needs more scratch than the device's largest buffer, %" PRId64
                       " bytes",
                       job->device->largest_buffer);
    job->recipe->scratch_size = *offset + count * item_size;
    return SAMEFOLD_OK;
}

int64_t sf_group_size(const sf_job *job, int64_t wanted)
{
    return sf_floor_power_of_two(
        sf_min(sf_override(job->overrides->group_size, wanted), job->device->max_group_size));
}

/* ---- Choosing a schedule ---- */

/* The other schedules for folds keep dozens of nodes for each lane. As limbs, those can overflow
 * the stack of a CPU that runs a whole group on one thread. */
static bool has_room_for_nodes(const sf_schedule *schedule, const sf_job *job)
{
    for (int i = 0; job->kind == SF_FOLD_JOB && i < job->folds->count; i++)
        if (job->folds->folds[i].form.limbs)
            return schedule->needs_exact_sums || schedule->style == SF_GENERAL_STYLE;
    return true;
}

static bool can_serve(const sf_schedule *schedule, const sf_job *job)
{
    return (schedule->kinds & job->kind) && has_room_for_nodes(schedule, job) &&
           (!schedule->can_serve || schedule->can_serve(job));
}

static bool suits(const sf_schedule *schedule, const sf_job *job)
{
    const bool in_style = schedule->style == job->style || schedule->style == SF_GENERAL_STYLE ||
                          (schedule->style == SF_EITHER_STYLE && job->style != SF_GENERAL_STYLE);
    return in_style && can_serve(schedule, job) && (!schedule->suits || schedule->suits(job));
}

/* The forced row, or else the first from `first` on that suits, or else the table's last, NULL. */
static const sf_schedule *const *choose(const sf_job *job, const sf_schedule *const *first,
                                        const char *forced)
{
    for (const sf_schedule *const *row = first; forced && *row; row++)
        if (strcmp((*row)->name, forced) == 0 && can_serve(*row, job))
            return row;
    while (*first && !suits(*first, job))
        first++;
    return first;
}

static samefold_status plan_with(sf_job job, const sf_schedule *schedule)
{
    if (!job.schedule)
        job.recipe->schedule = schedule->name;
    job.schedule = schedule;
    if (schedule->style != SF_EITHER_STYLE)
        job.style = schedule->style;
    return schedule->plan(&job);
}

/* Only the first job of a recipe can be forced. The others follow its style. */
static samefold_status plan_from(sf_job job, const sf_schedule *const *first)
{
    const bool may_force = !job.schedule && job.style != SF_GENERAL_STYLE;
    const sf_schedule *const *row = choose(&job, first, may_force ? job.overrides->schedule : NULL);
    const sf_recipe before = *job.recipe;
    for (; *row; row = choose(&job, row + 1, NULL)) {
        job.recipe->uses[row - job.schedules] = true;
        const samefold_status status = plan_with(job, *row);
        if (status != SAMEFOLD_ERROR_UNSUPPORTED || !(*row)->gives_way)
            return status;
        while (job.recipe->pass_count > before.pass_count)
            sf_pass_free(&job.recipe->passes[--job.recipe->pass_count]);
        job.recipe->scratch_size = before.scratch_size;
        memcpy(job.recipe->uses, before.uses, sizeof before.uses);
    }
    return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED, "no schedule serves this kind of problem");
}

/* ---- Making jobs ---- */

static sf_job_kind kind_of(const sf_problem *problem, const sf_geometry *geometry)
{
    if (sf_is_merge(problem))
        return SF_MERGE_JOB;
    if (problem->kind != SAMEFOLD_KEYS && !problem->is_chain && sf_ranked_results(problem))
        return SF_ORDER_JOB;
    switch (problem->kind) {
    case SAMEFOLD_SCAN:
        if (sf_has_keys(problem))
            return problem->grouping ? SF_PREPARED_JOB : SF_KEYS_SCAN_JOB;
        return sf_is_grouped(problem) ? SF_SEGMENT_SCAN_JOB : SF_SCAN_JOB;
    case SAMEFOLD_SELECT:
        return SF_SELECT_JOB;
    case SAMEFOLD_SEGMENTS:
        return SF_SEGMENTS_JOB;
    case SAMEFOLD_KEYS:
        if (sf_find_operand(problem, SF_EDGES) >= 0 && !problem->surveyed)
            return SF_EDGES_JOB;
        return problem->makes_grouping ? SF_GROUPING_JOB
               : problem->grouping     ? SF_PREPARED_JOB
                                       : SF_KEYS_JOB;
    default:
        if (problem->nest.length > 0)
            return SF_NEST_JOB;
        if (problem->is_chain)
            return SF_CHAIN_JOB;
        return geometry->reduced.count == 0 ? SF_EMPTY_JOB : SF_FOLD_JOB;
    }
}

static bool fits_narrow_indices(const sf_problem *problem, const sf_geometry *geometry)
{
    int64_t largest = sf_max(geometry->kept.count, geometry->reduced.count);
    for (int i = 0; i < problem->array_count; i++) {
        const sf_layout *layout = &problem->operands[i].layout;
        largest = sf_max(largest, (layout->end - layout->begin) / sf_type(layout->type)->size);
        /* A table with a stride of 0 can be indexed further than it spans. */
        for (int axis = 0; axis < layout->rank; axis++)
            largest = sf_max(largest, layout->shape[axis]);
    }
    /* Kernels count the positions and the bins together, and for all outputs. */
    if (sf_is_grouped(problem) && geometry->reduced.count + problem->bin_count >=
                                      NARROW_INDEX_LIMIT / sf_max(geometry->kept.count, 1))
        return false;
    return largest < NARROW_INDEX_LIMIT;
}

samefold_status sf_plan_problem(const sf_job *parent, const sf_problem *problem,
                                const sf_home *homes)
{
    const bool wide = parent->overrides->wide_indices;
    sf_folds folds;
    sf_geometry geometry;
    const int64_t positions = sf_element_count(problem->shape, problem->rank, problem->axes);
    sf_folds_make(&folds, problem, wide ? INT64_MAX : sf_max(positions, problem->nest.length));
    sf_geometry_make(&geometry, problem, folds.commute && problem->kind == SAMEFOLD_REDUCE);

    sf_job job = *parent;
    job.kind = kind_of(problem, &geometry);
    job.problem = problem;
    job.homes = homes;
    job.folds = &folds;
    job.geometry = &geometry;
    job.original = NULL;
    job.index_size = !wide && fits_narrow_indices(problem, &geometry) ? 4 : 8;
    /* A merge's positions are gone: it has only their nodes. */
    if (job.kind == SF_MERGE_JOB)
        sf_axes_reset(&geometry.reduced, 1);
    return plan_from(job, job.schedules);
}

samefold_status sf_plan_roots(const sf_job *parent, sf_job_kind kind, const sf_roots *roots)
{
    sf_geometry geometry = *(parent->original ? parent->original : parent->geometry);
    sf_job job = *parent;
    job.kind = kind;
    job.geometry = &geometry;
    job.original = NULL;
    job.roots = *roots;
    if (parent->original)
        job.roots.count *= parent->geometry->kept.count / geometry.kept.count;
    sf_axes_reset(&geometry.reduced, job.roots.count);
    geometry.band = 0;
    return plan_from(job, job.schedules);
}

samefold_status sf_plan_regrouped(const sf_job *parent, const sf_geometry *regrouped)
{
    sf_job job = *parent;
    job.original = parent->geometry;
    job.geometry = regrouped;
    if (!fits_narrow_indices(job.problem, regrouped))
        job.index_size = 8;
    const sf_schedule *const *row = job.schedules;
    while (*row != parent->schedule)
        row++;
    return plan_from(job, row + 1);
}
