#include "core/schedules/common/trees.h"

#include "core/schedules/common/partials.h"

enum {
    /* From this many outputs, a chunk's roots are stored together: a sector that leaves the cache
     * half written must be read back. */
    ROW_OF_ROOTS = 32,
    /* Unless, on a GPU, chunks outnumber outputs this many times. An output's neighbouring roots
     * are then written at about the same time, and the next pass reads them faster in a run. */
    TALL_ROOTS = 4
};

/* From one output's roots to the next's, where they lie output by output. */
static int64_t pitch_of(const sf_roots *roots)
{
    return roots->padded ? sf_round_up(roots->count, SF_TALLEST_ROOTS) : roots->count;
}

void sf_add_leaves(sf_draft *draft)
{
    const sf_job *job = draft->job;
    sf_add_geometry(draft);
    sf_add_folds(draft);
    if (sf_reads_inputs(job)) {
        sf_add_elements(draft);
        return;
    }
    SF_SET(draft, SF_PADDED_ROOTS, job->roots.padded);
    SF_PASS(draft, source, job->roots.offset);
    SF_PASS(draft, source_across, job->roots.in_rows ? 1 : pitch_of(&job->roots));
    SF_PASS(draft, source_down, job->roots.in_rows ? job->geometry->kept.count : 1);
}

static sf_roots add_destination(sf_draft *draft, int64_t count)
{
    const sf_job *job = draft->job;
    const int64_t outputs = job->geometry->kept.count;
    const bool gpu = job->device->gpu;
    sf_roots roots = {.count = count};
    /* The roots of a line that was split into outputs must end up as one run. */
    const bool split = job->original && job->original->kept.count != outputs;
    roots.in_rows = outputs >= ROW_OF_ROOTS && !(gpu && count >= TALL_ROOTS * outputs) && !split;
    roots.padded = gpu && !roots.in_rows && !split;
    roots.offset =
        SF_PASS_SCRATCH(draft, destination, outputs * pitch_of(&roots), job->folds->state_size);
    SF_PASS(draft, destination_across, roots.in_rows ? 1 : pitch_of(&roots));
    SF_PASS(draft, destination_down, roots.in_rows ? outputs : 1);
    return roots;
}

sf_chunks sf_add_chunks(sf_draft *draft, int64_t count, int64_t length)
{
    sf_chunks chunks = {.count = count};
    if (sf_is_ranged(draft->job->problem)) {
        chunks.count = sf_add_pieces(draft, length, &chunks.roots);
    } else {
        const bool is_last = count == 1 && !draft->job->original;
        SF_SET(draft, SF_LAST_PASS, is_last);
        if (is_last)
            sf_add_results(draft);
        else
            chunks.roots = add_destination(draft, count);
        const sf_problem *problem = draft->job->problem;
        SF_PASS(draft, element_count,
                sf_element_count(problem->shape, problem->rank, problem->axes));
    }
    SF_PASS(draft, chunk_count, chunks.count);
    draft->leaves_roots = true;
    return chunks;
}

samefold_status sf_finish_chunks(sf_draft *draft, const sf_chunks *chunks, sf_file main,
                                 int64_t group_count)
{
    draft->leaves_roots = false;
    SF_TRY(sf_draft_finish(draft, main, group_count));
    return chunks->roots.count > 0 ? sf_plan_roots(draft->job, SF_ROOTS_JOB, &chunks->roots)
                                   : SAMEFOLD_OK;
}

void sf_add_nodes(sf_draft *draft, int64_t count, sf_node_layout layout)
{
    const sf_folds *folds = draft->job->folds;
    const int64_t word = sf_min(folds->alignment, layout == SF_BANKS ? 4 : 8);
    SF_SET(draft, SF_NODE_COUNT, count);
    SF_SET(draft, SF_SPREADS, layout == SF_BANKS);
    SF_SET(draft, SF_PRIVATE_NODES, layout == SF_PRIVATE_VECTORS);
    SF_SET(draft, SF_PLANE_BITS, 8 * word);
    SF_SET(draft, SF_PLANES, folds->state_size / word);
}
