#include "core/planner/recipe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/planner/job.h"
#include "core/problem/types.h"

/* Each part of the scratch starts on a cache line of its own. */
enum { SCRATCH_ALIGNMENT = 128 };

static const sf_planner *const planners[SAMEFOLD_SELECT + 1] = {
    [SAMEFOLD_REDUCE] = &sf_axis_planner,   [SAMEFOLD_SCAN] = &sf_scan_planner,
    [SAMEFOLD_SELECT] = &sf_select_planner, [SAMEFOLD_SEGMENTS] = &sf_segment_planner,
    [SAMEFOLD_KEYS] = &sf_key_planner,
};

const char *sf_schedule_name(samefold_kind kind, int position)
{
    return planners[kind] ? planners[kind]->schedule_name(position) : NULL;
}

samefold_status sf_reserve_scratch(sf_job *job, int64_t count, int64_t item_size, int64_t *offset)
{
    *offset = sf_round_up(job->recipe->scratch_size, SCRATCH_ALIGNMENT);
    if (count > (job->device->largest_buffer - *offset) / item_size)
        return SF_FAIL(SAMEFOLD_ERROR_MEMORY,
                       "the problem needs more scratch than the device's largest buffer, %" PRId64
                       " bytes",
                       job->device->largest_buffer);
    job->recipe->scratch_size = *offset + count * item_size;
    return SAMEFOLD_OK;
}

bool sf_is_forced(const sf_job *job, const char *schedule)
{
    const char *forced =
        job->problem->flags & SAMEFOLD_GENERAL_SCHEDULE ? "general" : job->overrides->schedule;
    return forced && strcmp(forced, schedule) == 0;
}

int64_t sf_group_size(const sf_job *job, int64_t wanted)
{
    return sf_floor_power_of_two(
        sf_min(sf_override(job->overrides->group_size, wanted), job->device->max_group_size));
}

static samefold_status check_precision(const sf_problem *problem)
{
    for (int i = 0; i < problem->operand_count; i++) {
        const sf_operand *operand = &problem->operands[i];
        if (sf_is_double(operand->layout.type))
            return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED, "%s is %s, but this device has no fp64",
                           sf_operand_label(operand->role, operand->number).text,
                           sf_type(operand->layout.type)->name);
    }
    for (int i = 0; i < problem->result_count; i++)
        if (sf_is_double(problem->results[i].value_type) ||
            sf_is_double(problem->results[i].result_type))
            return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                           "result %d is worked out in f64, but this device has no fp64", i);
    return SAMEFOLD_OK;
}

static int index_size(const sf_job *job)
{
    int64_t largest = sf_max(job->geometry.kept.count, job->geometry.reduced.count);
    for (int i = 0; i < job->problem->array_count; i++) {
        const sf_layout *layout = &job->problem->operands[i].layout;
        largest = sf_max(largest, (layout->end - layout->begin) / sf_type(layout->type)->size);
        /* A table with a stride of 0 can be indexed further than it spans. */
        for (int axis = 0; axis < layout->rank; axis++)
            largest = sf_max(largest, layout->shape[axis]);
    }
    return largest < SF_NARROW_INDEX_LIMIT && !job->overrides->wide_indices ? 4 : 8;
}

static bool writes_anything(const sf_problem *problem)
{
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_written(problem->operands[i].role) && problem->operands[i].layout.end > 0)
            return true;
    return false;
}

samefold_status sf_recipe_make(sf_recipe *recipe, const sf_problem *problem,
                               const sf_capabilities *device, const sf_overrides *overrides)
{
    static const sf_overrides none = {0};
    *recipe = (sf_recipe){0};
    if (!planners[problem->kind])
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED, "no schedule serves this kind of problem");
    if (!device->fp64)
        SF_TRY(check_precision(problem));
    /* With no bins at all, every key is still there to be reported. */
    const int keys = sf_find_operand(problem, SF_KEYS);
    if (!writes_anything(problem) && (keys < 0 || problem->bin_count > 0))
        return SAMEFOLD_OK;

    sf_job job = {.problem = problem,
                  .device = device,
                  .overrides = overrides ? overrides : &none,
                  .recipe = recipe};
    const int64_t longest = sf_element_count(problem->shape, problem->rank, problem->axes);
    sf_folds_make(&job.folds, problem, job.overrides->wide_indices ? INT64_MAX : longest);
    sf_geometry_make(&job.geometry, problem, job.folds.commute && problem->kind == SAMEFOLD_REDUCE);
    job.index_size = index_size(&job);
    recipe->reports_errors = sf_find_operand(problem, SF_TABLE) >= 0 || sf_checks_values(problem);

    const samefold_status status = planners[problem->kind]->plan(&job);
    if (status != SAMEFOLD_OK)
        sf_recipe_free(recipe);
    return status;
}

void sf_recipe_free(sf_recipe *recipe)
{
    for (int i = 0; i < recipe->pass_count; i++) {
        sf_text_free(&recipe->passes[i].source);
        sf_text_free(&recipe->passes[i].summary);
    }
    free(recipe->passes);
    *recipe = (sf_recipe){0};
}

void sf_recipe_explain(const sf_recipe *recipe, sf_text *text)
{
    for (int i = 0; i < recipe->pass_count; i++) {
        const sf_pass *pass = &recipe->passes[i];
        sf_text_format(text, "pass %d: schedule %s, %" PRId64 " group%s of %" PRId64 "; %s\n",
                       i + 1, pass->schedule, pass->group_count, pass->group_count == 1 ? "" : "s",
                       pass->group_size, pass->summary.data ? pass->summary.data : "");
    }
    sf_text_format(text, "scratch: %" PRId64 " bytes\n", recipe->scratch_size);
}
