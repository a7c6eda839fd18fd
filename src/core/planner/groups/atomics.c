/* Plans the kernels in kernels/groups/atomics/. */

#include <inttypes.h>

#include "core/planner/axes/tiles.h"
#include "core/planner/groups/groups.h"
#include "core/problem/operators.h"
#include "core/problem/types.h"

enum {
    /* Large groups, so that a few of them fill a multiprocessor and each gets much local memory. */
    GROUP_SIZE = 512,
    GPU_LOCAL_BYTES = 32 << 10,
    CPU_LOCAL_BYTES = 256 << 10,
    MOST_COPIES = 32, /* One in each bank. */
    HEIGHT = 8,
    /* A number that divides evenly among the groups that a multiprocessor can hold at once. */
    GPU_STRETCHES_PER_UNIT = 12,
    CPU_STRETCHES_PER_UNIT = 4,
    WORD_SIZE = sizeof(uint32_t)
};

/* The table of cells, and how each lays out the folds' nodes in words. */
typedef struct cells {
    int64_t count;
    int64_t offset; /* In the scratch. */
    int words;
    int first_words[SAMEFOLD_MAX_RESULTS];
    int64_t greatest_words, low_words; /* The masks of combine.cl. */
} cells;

/* 1 for a fold that keeps its greatest state, -1 for its least, and 0 for any other. */
static int direction(const sf_fold *fold)
{
    if (fold->op == SAMEFOLD_MIN)
        return -1;
    return fold->op == SAMEFOLD_MAX || fold->op == SAMEFOLD_NORMINF || fold->op == SAMEFOLD_ANY ||
           fold->op == SAMEFOLD_ALL;
}

static int total_words(const sf_fold *fold)
{
    return (int)sf_divide_up(fold->state_size, WORD_SIZE);
}

static int tally_words(const sf_folds *folds, const sf_fold *fold)
{
    return fold->tallied ? folds->ordinal_size / WORD_SIZE : 0;
}

bool sf_allows_atomics(const sf_job *job)
{
    for (int i = 0; i < job->folds.count; i++) {
        const sf_fold *fold = &job->folds.folds[i];
        const bool adds =
            fold->op == SAMEFOLD_SUM || fold->op == SAMEFOLD_MEAN || fold->op == SAMEFOLD_COUNT;
        if (!fold->exact || !(adds || (direction(fold) != 0 && total_words(fold) == 1)))
            return false;
    }
    /* A slot's owner is one word. */
    const int64_t cell_count = job->problem->bin_count * job->geometry.kept.count;
    return cell_count > 0 && cell_count < INT32_MAX;
}

static void add_sum_words(cells *table, int words)
{
    table->low_words |= (int64_t)(words == 2) << table->words;
    table->words += words;
}

static cells lay_out_cells(const sf_job *job)
{
    cells table = {.count = job->problem->bin_count * job->geometry.kept.count};
    for (int i = 0; i < job->folds.count; i++) {
        const sf_fold *fold = &job->folds.folds[i];
        table.first_words[i] = table.words;
        if (direction(fold) != 0)
            table.greatest_words |= INT64_C(1) << table.words++;
        else
            add_sum_words(&table, total_words(fold));
        add_sum_words(&table, tally_words(&job->folds, fold));
    }
    return table;
}

static void add_combine(sf_draft *draft, const char *name, const char *space, const char *atomics)
{
    sf_bind(draft, "SF_THIS", "%s", name);
    sf_bind(draft, "SF_SPACE", "%s", space);
    sf_bind(draft, "SF_ATOMICS", "%s", atomics);
    sf_include(draft, "groups/atomics/combine.cl");
    sf_unbind(draft);
}

static void add_cells(sf_draft *draft, const cells *table, unsigned parts)
{
    const sf_folds *folds = &draft->job->folds;
    sf_add_geometry(draft, &draft->job->geometry);
    sf_add_folds(draft);
    sf_add_operands(draft, parts, SF_NO_CONSTANT_STEPS);
    sf_define(draft, "SF_CELL_WORDS", table->words);
    sf_define(draft, "SF_GREATEST_WORDS", table->greatest_words);
    sf_define(draft, "SF_LOW_WORDS", table->low_words);
    sf_wide_argument(draft, "cells", table->offset);
    sf_argument(draft, "cell_count", table->count);
    sf_include(draft, "groups/atomics/cells.cl");
    for (int i = 0; i < folds->count; i++) {
        const sf_fold *fold = &folds->folds[i];
        sf_bind(draft, "SF_THIS", "sf_fold%d", i);
        sf_bind_number(draft, "SF_FIRST_WORD", table->first_words[i]);
        sf_bind_number(draft, "SF_TOTAL_WORDS", total_words(fold));
        sf_bind_number(draft, "SF_TALLY_WORDS", tally_words(folds, fold));
        sf_bind_number(draft, "SF_DIRECTION", direction(fold));
        sf_bind_number(draft, "SF_FLOATING", sf_is_floating(fold->finish_type));
        sf_include(draft, "groups/atomics/encode.cl");
        sf_unbind(draft);
    }
    add_combine(draft, "sf_global_cell", "GLOBAL", "sf_atomic");
}

static samefold_status plan_clear(const sf_grouper *grouper, const cells *table)
{
    sf_draft draft;
    sf_begin_tasks(&draft, grouper);
    sf_wide_argument(&draft, "cells", table->offset);
    sf_wide_argument(&draft, "word_count", table->count * table->words);
    sf_text_add(&draft.pass.summary, "clears the bins");
    return sf_finish_tasks(&draft, "groups/atomics/clear.cl", table->count * table->words);
}

/* The cells that a group has room for in local memory, even with a word for each one's owner. */
static int64_t local_slots(const sf_grouper *grouper, int64_t words)
{
    const int64_t wanted = grouper->style == SF_GPU_STYLE ? GPU_LOCAL_BYTES : CPU_LOCAL_BYTES;
    const int64_t bytes = sf_min(wanted, grouper->job->device->local_memory_size - WORD_SIZE);
    return bytes / (words * WORD_SIZE);
}

static samefold_status plan_deposit(const sf_grouper *grouper, const cells *table)
{
    const sf_job *job = grouper->job;
    const sf_geometry *geometry = &job->geometry;
    const bool gpu = grouper->style == SF_GPU_STYLE;
    const int64_t group_size = gpu ? sf_group_size(job, GROUP_SIZE) : 1;
    const bool claims = table->count > local_slots(grouper, table->words);
    const int64_t slots = local_slots(grouper, table->words + claims);
    const int64_t copies =
        sf_floor_power_of_two(sf_min(slots / table->count, sf_min(group_size, MOST_COPIES)));
    const sf_patch patch = {
        .width = 1,
        .height = sf_min(sf_override(job->overrides->height, HEIGHT), SF_MAX_PATCH),
        .restarts = geometry->reduced.rank > 1 && geometry->reduced.axes[0].extent >= HEIGHT};

    /* A stretch has at least a patch for each slot, to outweigh clearing and flushing them. */
    const int64_t tasks = sf_patch_count(geometry, patch) * geometry->kept.count;
    const int64_t share =
        sf_divide_up(tasks, job->device->compute_units *
                                (gpu ? GPU_STRETCHES_PER_UNIT : CPU_STRETCHES_PER_UNIT));
    const int64_t rounds = sf_divide_up(sf_max(share, slots / HEIGHT), group_size);
    const int64_t stretch = group_size * sf_override(job->overrides->rounds, rounds);

    sf_draft draft;
    sf_begin_step(&draft, grouper, group_size);
    add_cells(&draft, table, SF_ELEMENTS);
    sf_argument(&draft, "bin_count", job->problem->bin_count);
    sf_add_keys(&draft);
    sf_add_windows(&draft, patch, false);
    sf_add_patches(&draft, patch);
    sf_add_blocks(&draft, patch, sf_grouping_operand(job->problem));
    sf_include(&draft, "groups/counters.cl");
    add_combine(&draft, "sf_local_cell", "LOCAL", "sf_local");
    sf_define(&draft, "SF_SLOTS", slots);
    sf_define(&draft, "SF_CLAIMS", claims);
    sf_argument(&draft, "copies", copies);
    sf_argument(&draft, "stretch_length", stretch);
    if (claims)
        sf_text_format(&draft.pass.summary, "combines into %" PRId64 " hot bins", slots);
    else
        sf_text_format(&draft.pass.summary, "combines into %" PRId64 " copies of the bins", copies);
    sf_text_format(&draft.pass.summary, " in local memory, in stretches of %" PRId64,
                   stretch * patch.height);
    return sf_draft_finish(&draft, "groups/atomics/deposit.cl",
                           sf_max(sf_divide_up(tasks, stretch), 1));
}

static samefold_status plan_finish(const sf_grouper *grouper, const cells *table)
{
    sf_draft draft;
    sf_begin_tasks(&draft, grouper);
    add_cells(&draft, table, SF_RESULTS);
    sf_text_add(&draft.pass.summary, "finishes the bins");
    return sf_finish_tasks(&draft, "groups/atomics/finish.cl", table->count);
}

samefold_status sf_plan_atomics(const sf_grouper *grouper)
{
    /* No offsets will give the bins' sizes, so the folds that need them keep tallies. */
    sf_folds *folds = &grouper->job->folds;
    for (int i = 0; i < folds->count; i++)
        folds->folds[i].tallied |= (sf_operator(folds->folds[i].op)->traits & SF_USES_COUNT) != 0;

    cells table = lay_out_cells(grouper->job);
    SF_TRY(sf_reserve_scratch(grouper->job, table.count * table.words, WORD_SIZE, &table.offset));
    SF_TRY(plan_clear(grouper, &table));
    SF_TRY(plan_deposit(grouper, &table));
    return plan_finish(grouper, &table);
}
