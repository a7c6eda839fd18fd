/* Plans kernels/schedules/general.cl. */

#include "core/schedules/common/trees.h"

enum {
    GROUP_SIZE = 64,
    DEPTH = 8 /* Chunks of 256 keep the scratch near 1% of the input. */
};

/* Whether a running total gives the tree's bits, and saves some operator from making states. */
static bool absorbs(const sf_job *job)
{
    bool saves = false;
    for (int i = 0; i < job->folds->count; i++)
        saves |= job->folds->folds[i].form.absorbs;
    return saves && job->folds->exact && sf_reads_inputs(job);
}

static samefold_status plan(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t count = sf_max(sf_divide_up(geometry->reduced.count, 1 << DEPTH), 1);
    const int64_t group_size = sf_group_size(job, GROUP_SIZE);

    sf_draft draft;
    sf_draft_begin(&draft, job, group_size);
    draft.absorbs = absorbs(job);
    SF_SET(&draft, SF_DEPTH, DEPTH);
    sf_add_leaves(&draft);
    const sf_chunks chunks = sf_add_chunks(&draft, count, 1 << DEPTH);
    sf_text_format(&draft.pass.summary, "tile of 1 output by %d positions", 1 << DEPTH);
    return sf_finish_chunks(&draft, &chunks, SF_FILE_SCHEDULES_GENERAL,
                            sf_divide_up(geometry->kept.count * chunks.count, group_size));
}

const sf_schedule sf_general = {
    .name = "general",
    .kinds = SF_FOLD_JOB | SF_EMPTY_JOB | SF_ROOTS_JOB,
    .style = SF_GENERAL_STYLE,
    .plan = plan,
};
