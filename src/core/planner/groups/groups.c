#include "core/planner/groups/groups.h"

#include <string.h>

#include "core/problem/types.h"

enum { TASK_GROUP_SIZE = 128 };

static sf_style choose_style(const sf_job *job, const char *const *schedules)
{
    for (sf_style style = 0; style < SF_STYLE_COUNT; style++)
        if (sf_is_forced(job, schedules[style]))
            return style;
    return job->device->gpu ? SF_GPU_STYLE : SF_CPU_STYLE;
}

sf_grouper sf_grouper_make(sf_job *job, const char *const *schedules)
{
    /* Kernels count the positions and the bins together, and for all outputs. */
    const int64_t rows = job->geometry.reduced.count + job->problem->bin_count;
    if (rows >= SF_NARROW_INDEX_LIMIT / sf_max(job->geometry.kept.count, 1))
        job->index_size = 8;
    job->recipe->reports_errors |= sf_find_operand(job->problem, SF_GROUPING) < 0;

    const sf_style style = choose_style(job, schedules);
    return (sf_grouper){.job = job,
                        .schedule = schedules[style],
                        .style = style,
                        .position_type =
                            job->folds.ordinal_size == 4 ? SAMEFOLD_I32 : SAMEFOLD_I64};
}

void sf_begin_step(sf_draft *draft, const sf_grouper *grouper, int64_t group_size)
{
    sf_draft_begin(draft, grouper->job, grouper->schedule, group_size);
    draft->pass.stand_in_count = grouper->stand_in_count;
    memcpy(draft->pass.stand_ins, grouper->stand_ins, sizeof grouper->stand_ins);
    sf_define(draft, "SF_OFFSETS_BUFFER", sf_grouping_operand(grouper->job->problem));
    sf_define(draft, "SF_POSITION_BITS", INT64_C(8) * sf_type(grouper->position_type)->size);
    sf_include(draft, "groups/lists.cl");
}

void sf_begin_tasks(sf_draft *draft, const sf_grouper *grouper)
{
    const int64_t limit = sf_min(TASK_GROUP_SIZE, grouper->job->device->max_group_size);
    sf_begin_step(draft, grouper, sf_floor_power_of_two(limit));
}

samefold_status sf_finish_tasks(sf_draft *draft, const char *file, int64_t task_count)
{
    return sf_draft_finish(draft, file, sf_divide_up(task_count, draft->pass.group_size));
}

void sf_add_keys(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    const int keys = sf_grouping_operand(problem);
    sf_text_format(&draft->definitions, "#define SF_KEYS sf_array%d\n#define SF_KEY_TYPE %s\n",
                   keys, sf_type(problem->operands[keys].layout.type)->name);
    sf_argument(draft, "drops_bad_keys", (problem->flags & SAMEFOLD_DROP_BAD_KEYS) != 0);
    sf_add_stream(draft, keys, SF_NO_CONSTANT_STEPS);
    sf_include(draft, "groups/keys.cl");
}
