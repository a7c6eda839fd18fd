/* Plans kernels/schedules/map.cl. */

#include <inttypes.h>

#include "core/planner/patches.h"
#include "core/schedules/common/trees.h"

enum {
    GROUP_SIZE = 256,
    MOST_ROUNDS = 4,
    LARGEST_READ = 64 /* A lane's share of one input. */
};

/* As wide as gives the narrowest array a full vector, and the others no more than their limit. */
static int64_t choose_width(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    const sf_geometry *geometry = job->geometry;
    int64_t wanted = 1, limit = geometry->kept.axes[0].extent;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *array = &problem->operands[i];
        if (!sf_is_per_element(problem, array) || sf_stride_across(geometry, i) == 0)
            continue;
        const int64_t size = sf_element_size(job, i);
        if (sf_abs(sf_stride_across(geometry, i)) == 1)
            wanted = sf_max(wanted, SF_VECTOR_SIZE / size);
        limit = sf_min(limit, (array->role == SF_OUTPUT ? SF_LARGEST_WRITE : LARGEST_READ) / size);
    }
    int64_t width = sf_floor_power_of_two(sf_min(wanted, limit));
    /* Elements that cannot move in vectors are best taken one to a lane. */
    if (sf_choose_access(job, (sf_patch){.width = width, .height = 1}, geometry->lead).unit <=
            sf_lead_reach(job, 1) &&
        sf_lead_reach(job, 1) >= 4)
        width = 1;
    return width;
}

static samefold_status plan(const sf_job *job)
{
    /* A look-up is waited for where it stands, so it is lanes, not patches, that hide it. */
    const bool looks_up = sf_find_operand(job->problem, SF_TABLE) >= 0;
    const int64_t width = sf_override(job->overrides->width, looks_up ? 1 : choose_width(job));
    const sf_patch patch = {.width = sf_min(width, SF_MAX_PATCH), .height = 1};
    const int64_t group_size = sf_group_size(job, GROUP_SIZE);
    const int64_t filling = SF_PATCH_BYTES / 2 / (patch.width * sf_total_reach(job, false));
    const bool batches = !looks_up && sf_deserves_own_kernel(job);
    const int64_t rounds =
        sf_override(job->overrides->rounds, batches ? sf_clamp(filling, 1, MOST_ROUNDS) : 1);

    sf_draft draft;
    sf_draft_begin(&draft, job, group_size);
    SF_SET(&draft, SF_ROUNDS, rounds);
    sf_add_leaves(&draft);
    sf_add_windows(&draft, patch, true);
    sf_add_patches(&draft, patch);
    sf_text_format(&draft.pass.summary, "tile of %" PRId64 " elements, patch of %" PRId64,
                   group_size * rounds * patch.width, patch.width);
    return sf_draft_finish(&draft, SF_FILE_SCHEDULES_MAP,
                           sf_divide_up(sf_pack_count(job->geometry, patch), group_size * rounds));
}

static bool folds_nothing(const sf_job *job)
{
    return job->folds->count == 0;
}

const sf_schedule sf_map = {
    .name = "map",
    .kinds = SF_FOLD_JOB,
    .style = SF_GPU_STYLE,
    .can_serve = folds_nothing,
    .plan = plan,
};
