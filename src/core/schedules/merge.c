/* Plans kernels/schedules/merge.cl. */

#include "core/schedules/common/partials.h"

enum { GROUP_SIZE = 64 };

static samefold_status plan(const sf_job *job)
{
    const sf_part *part = &job->problem->part;
    const int64_t group_size = sf_group_size(job, GROUP_SIZE);

    sf_draft draft;
    sf_draft_begin(&draft, job, group_size);
    SF_PASS_LIST(&draft, bounds, part->bounds, SF_LENGTH(part->bounds));
    SF_PASS(&draft, range_count, part->range_count);
    SF_PASS(&draft, finishes, part->goal == SF_FINISH_NODES);
    sf_add_geometry(&draft);
    sf_add_folds(&draft);
    sf_add_results(&draft);
    sf_add_records(&draft);
    sf_text_format(&draft.pass.summary, "%d ranges", part->range_count);
    return sf_draft_finish(&draft, SF_FILE_SCHEDULES_MERGE,
                           sf_divide_up(job->geometry->kept.count, group_size));
}

const sf_schedule sf_merge = {
    .name = "merge",
    .kinds = SF_MERGE_JOB,
    .style = SF_GENERAL_STYLE,
    .plan = plan,
};
