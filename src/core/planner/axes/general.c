/* Plans kernels/schedules/general.cl. */

#include "core/planner/axes/stage.h"

enum {
    GROUP_SIZE = 64,
    DEPTH = 8 /* Chunks of 256 keep the scratch near 1% of the input. */
};

samefold_status sf_plan_general(sf_stage *stage)
{
    const sf_geometry *geometry = stage->geometry;
    const int64_t count = sf_max(sf_divide_up(geometry->reduced.count, 1 << DEPTH), 1);
    const int64_t group_size = sf_group_size(stage->job, GROUP_SIZE);

    sf_draft draft;
    sf_draft_begin(&draft, stage->job, stage->schedule, group_size);
    sf_define(&draft, "SF_DEPTH", DEPTH);
    sf_add_leaves(&draft, stage, SF_NO_CONSTANT_STEPS);
    const int64_t chunks = sf_add_chunks(&draft, stage, count, 1 << DEPTH);
    sf_text_format(&draft.pass.summary, "tile of 1 output by %d positions", 1 << DEPTH);
    return sf_draft_finish(&draft, "schedules/general.cl",
                           sf_divide_up(geometry->kept.count * chunks, group_size));
}
