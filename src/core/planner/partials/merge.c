/* Plans kernels/schedules/merge.cl. */

#include "core/planner/partials/partials.h"

enum { GROUP_SIZE = 64 };

samefold_status sf_plan_merge(sf_job *job)
{
    const sf_part *part = &job->problem->part;
    const int64_t group_size = sf_group_size(job, GROUP_SIZE);
    sf_axes_reset(&job->geometry.reduced, 1);

    sf_draft draft;
    sf_draft_begin(&draft, job, "merge", group_size);
    sf_wide_list_argument(&draft, "bounds", part->bounds, SF_LENGTH(part->bounds));
    sf_argument(&draft, "range_count", part->range_count);
    sf_argument(&draft, "finishes", part->goal == SF_FINISH_NODES);
    sf_add_geometry(&draft, &job->geometry);
    sf_add_folds(&draft);
    sf_add_operands(&draft, SF_RESULTS, SF_NO_CONSTANT_STEPS);
    sf_add_records(&draft);
    sf_text_format(&draft.pass.summary, "%d ranges", part->range_count);
    return sf_draft_finish(&draft, "schedules/merge.cl",
                           sf_divide_up(job->geometry.kept.count, group_size));
}
