/* Plans kernels/schedules/map.cl. */

#include <inttypes.h>

#include "core/planner/axes/tiles.h"
#include "core/problem/types.h"

enum {
    GROUP_SIZE = 256,
    MOST_ROUNDS = 4,
    /* A lane's share of one array. More would leave each store's sectors half filled. */
    LARGEST_WRITE = 32,
    LARGEST_READ = 64
};

/* As wide as gives the narrowest array a full vector, and the others no more than their limit. */
static int64_t choose_width(const sf_stage *stage)
{
    const sf_problem *problem = stage->job->problem;
    const sf_geometry *geometry = stage->geometry;
    int64_t wanted = 1, limit = geometry->kept.axes[0].extent;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *array = &problem->operands[i];
        if (!sf_is_streamed(problem, array) || sf_step_across(geometry, i) == 0)
            continue;
        const int64_t size = sf_type(array->layout.type)->size;
        if (sf_abs(sf_step_across(geometry, i)) == 1)
            wanted = sf_max(wanted, SF_VECTOR_SIZE / size);
        limit = sf_min(limit, (array->role == SF_OUTPUT ? LARGEST_WRITE : LARGEST_READ) / size);
    }
    int64_t width = sf_floor_power_of_two(sf_min(wanted, limit));
    /* Elements that cannot move in vectors are best taken one to a lane. */
    if (sf_choose_access(stage->job, geometry, (sf_patch){.width = width, .height = 1},
                         geometry->lead)
                .unit <= sf_lead_reach(stage, 1) &&
        sf_lead_reach(stage, 1) >= 4)
        width = 1;
    return width;
}

samefold_status sf_plan_map(sf_stage *stage)
{
    sf_job *job = stage->job;
    /* A look-up is waited for where it stands, so it is lanes, not patches, that hide it. */
    const bool looks_up = sf_find_operand(job->problem, SF_TABLE) >= 0;
    const int64_t width = sf_override(job->overrides->width, looks_up ? 1 : choose_width(stage));
    const sf_patch patch = {.width = sf_min(width, SF_MAX_PATCH), .height = 1};
    const int64_t group_size = sf_group_size(job, GROUP_SIZE);
    const int64_t filling = SF_PATCH_BYTES / 2 / (patch.width * sf_total_reach(stage, false));
    const bool batches = !looks_up && sf_deserves_own_kernel(stage);
    const int64_t rounds =
        sf_override(job->overrides->rounds, batches ? sf_clamp(filling, 1, MOST_ROUNDS) : 1);

    sf_draft draft;
    sf_draft_begin(&draft, job, stage->schedule, group_size);
    sf_define(&draft, "SF_ROUNDS", rounds);
    sf_add_leaves(&draft, stage, SF_NO_CONSTANT_STEPS);
    sf_add_windows(&draft, patch, true);
    sf_add_patches(&draft, patch);
    sf_text_format(&draft.pass.summary, "tile of %" PRId64 " elements, patch of %" PRId64,
                   group_size * rounds * patch.width, patch.width);
    return sf_draft_finish(
        &draft, "schedules/map.cl",
        sf_divide_up(sf_pack_count(stage->geometry, patch), group_size * rounds));
}
