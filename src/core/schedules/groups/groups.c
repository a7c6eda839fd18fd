#include "core/schedules/groups/groups.h"

#include "core/planner/patches.h"
#include "core/problem/types.h"
#include "core/schedules/groups/binning.h"

enum {
    TASK_GROUP_SIZE = 128,
    CLEARING_GROUP_SIZE = 512, /* Smaller groups would end sooner than a GPU can start them. */
    /* A number that divides evenly among the groups that a multiprocessor can hold at once. */
    GPU_STRETCHES_PER_UNIT = 12,
    CPU_STRETCHES_PER_UNIT = 4
};

samefold_type sf_position_type(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_role role = problem->operands[i].role;
        if (role == SF_POSITIONS || role == SF_GROUPING ||
            (role == SF_OUTPUT && problem->makes_grouping))
            return problem->operands[i].layout.type;
    }
    return job->folds->ordinal_size == 4 ? SAMEFOLD_I32 : SAMEFOLD_I64;
}

void sf_begin_with_lists(sf_draft *draft, const sf_job *job, int64_t group_size)
{
    sf_draft_begin(draft, job, group_size);
    SF_SET(draft, SF_POSITION_BITS, INT64_C(8) * sf_type(sf_position_type(job))->size);
}

void sf_begin_tasks(sf_draft *draft, const sf_job *job)
{
    const int64_t limit = sf_min(TASK_GROUP_SIZE, job->device->max_group_size);
    sf_begin_with_lists(draft, job, sf_floor_power_of_two(limit));
}

void sf_begin_clearing(sf_draft *draft, const sf_job *job)
{
    const int64_t limit = sf_min(CLEARING_GROUP_SIZE, job->device->max_group_size);
    sf_draft_begin(draft, job, sf_floor_power_of_two(limit));
}

samefold_status sf_finish_tasks(sf_draft *draft, sf_file main, int64_t task_count)
{
    return sf_draft_finish(draft, main, sf_divide_up(task_count, draft->pass.group_size));
}

void sf_add_keys(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    const int keys = sf_find_operand(problem, SF_KEYS);
    SF_SET(draft, SF_KEYS, keys);
    SF_SET(draft, SF_KEY_TYPE, problem->operands[keys].layout.type);
    SF_PASS(draft, drops_bad_keys, (problem->flags & SAMEFOLD_DROP_BAD_KEYS) != 0);
    sf_add_track(draft, keys);
}

void sf_add_offsets(sf_draft *draft)
{
    const sf_job *job = draft->job;
    const int offsets = sf_find_operand(job->problem, SF_OFFSETS);
    const sf_layout *layout = &job->problem->operands[offsets].layout;
    SF_SET(draft, SF_OFFSETS_BUFFER, offsets);
    SF_PASS(draft, offset_stride, layout->strides[0]);
    SF_PASS(draft, wide_offsets, layout->type == SAMEFOLD_I64);
    SF_PASS(draft, position_count, job->geometry->reduced.count);
}

static sf_patch keyed_patch(const sf_job *job, int64_t height)
{
    const sf_axes *reduced = &job->geometry->reduced;
    return (sf_patch){.width = 1,
                      .height = sf_min(sf_override(job->overrides->height, height), SF_MAX_PATCH),
                      .restarts = reduced->rank > 1 && reduced->axes[0].extent >= height};
}

static void add_keyed_patches(sf_draft *draft, sf_patch patch)
{
    const sf_problem *problem = draft->job->problem;
    sf_add_elements(draft);
    SF_PASS(draft, bin_count, problem->bin_count);
    sf_add_windows(draft, patch, false);
    sf_add_patches(draft, patch);
    SF_SET(draft, SF_COMPUTES_KEYS, problem->key != NULL);
    if (problem->key) {
        sf_add_computed_keys(draft);
    } else {
        const int keys = sf_find_operand(problem, SF_KEYS);
        sf_add_keys(draft);
        sf_add_blocks(draft, keys, sf_choose_access(draft->job, patch, keys));
    }
}

sf_stretches sf_add_stretches(sf_draft *draft, int64_t height, int64_t round, int64_t buckets)
{
    const sf_job *job = draft->job;
    const sf_patch patch = keyed_patch(job, height);
    const int64_t tasks = sf_patch_count(job->geometry, patch) * job->geometry->kept.count;
    const int64_t per_unit =
        job->style == SF_GPU_STYLE ? GPU_STRETCHES_PER_UNIT : CPU_STRETCHES_PER_UNIT;
    const int64_t share = sf_divide_up(tasks, job->device->compute_units * per_unit);
    /* A stretch has at least an element for each bucket, to outweigh clearing and flushing them. */
    const int64_t rounds = sf_divide_up(sf_max(share, sf_max(buckets / height, 1)), round);
    const int64_t length = round * sf_override(job->overrides->rounds, rounds);
    add_keyed_patches(draft, patch);
    SF_PASS(draft, stretch_length, length);
    return (sf_stretches){patch, length, sf_max(sf_divide_up(tasks, length), 1)};
}

samefold_status sf_plan_zeros(const sf_job *job, int64_t size, int64_t *offset)
{
    const int64_t vectors = sf_divide_up(size, SF_VECTOR_SIZE);
    SF_TRY(sf_reserve_scratch(job, vectors, SF_VECTOR_SIZE, offset));
    sf_draft draft;
    sf_begin_clearing(&draft, job);
    SF_PASS(&draft, cells, *offset);
    SF_PASS(&draft, vector_count, vectors);
    sf_text_add(&draft.pass.summary, "clears its scratch");
    return sf_finish_tasks(&draft, SF_FILE_GROUPS_CLEAR, vectors);
}
