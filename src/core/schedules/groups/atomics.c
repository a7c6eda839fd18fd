/* Plans the kernels in kernels/groups/atomics/. */

#include <inttypes.h>

#include "core/problem/types.h"
#include "core/schedules/groups/groups.h"

enum {
    /* Large groups, so that a few of them fill a multiprocessor and each gets much local memory. */
    GROUP_SIZE = 512,
    GPU_LOCAL_BYTES = 32 << 10,
    CPU_LOCAL_BYTES = 256 << 10,
    MOST_COPIES = 32, /* One in each bank. */
    HEIGHT = 8,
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
    const sf_encoding encoding = sf_operator(fold->op)->encoding;
    return (encoding == SF_KEEPS_GREATEST) - (encoding == SF_KEEPS_LEAST);
}

static int total_words(const sf_fold *fold)
{
    return (int)sf_divide_up(fold->state_size, WORD_SIZE);
}

static int tally_words(const sf_folds *folds, const sf_fold *fold)
{
    return fold->tallied ? folds->ordinal_size / WORD_SIZE : 0;
}

static bool can_serve(const sf_job *job)
{
    for (int i = 0; i < job->folds->count; i++) {
        const sf_fold *fold = &job->folds->folds[i];
        if (!fold->exact || sf_operator(fold->op)->encoding == SF_NO_ATOMICS ||
            (direction(fold) != 0 && total_words(fold) != 1))
            return false;
    }
    /* A bucket's owner is one word. */
    const int64_t cell_count = job->problem->bin_count * job->geometry->kept.count;
    return cell_count > 0 && cell_count < INT32_MAX;
}

static void add_sum_words(cells *table, int words)
{
    table->low_words |= (int64_t)(words == 2) << table->words;
    table->words += words;
}

static cells lay_out_cells(const sf_job *job)
{
    cells table = {.count = job->problem->bin_count * job->geometry->kept.count};
    for (int i = 0; i < job->folds->count; i++) {
        const sf_fold *fold = &job->folds->folds[i];
        table.first_words[i] = table.words;
        if (direction(fold) != 0)
            table.greatest_words |= INT64_C(1) << table.words++;
        else
            add_sum_words(&table, total_words(fold));
        add_sum_words(&table, tally_words(job->folds, fold));
    }
    return table;
}

static void add_combine(sf_draft *draft, bool in_local_memory)
{
    SF_INSTANTIATE(&draft->pass.spec, SF_FILE_GROUPS_ATOMICS_COMBINE, in_local_memory,
                   SF_WITH(SF_IN_LOCAL_MEMORY, in_local_memory));
}

static void add_cells(sf_draft *draft, const cells *table)
{
    const sf_folds *folds = draft->job->folds;
    sf_add_geometry(draft);
    sf_add_folds(draft);
    SF_SET(draft, SF_CELL_WORDS, table->words);
    SF_SET(draft, SF_GREATEST_WORDS, table->greatest_words);
    SF_SET(draft, SF_LOW_WORDS, table->low_words);
    SF_PASS(draft, cells, table->offset);
    SF_PASS(draft, cell_count, table->count);
    for (int i = 0; i < folds->count; i++) {
        const sf_fold *fold = &folds->folds[i];
        /* norminf's state for small integers is coded as an f32, which holds it exactly. */
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_GROUPS_ATOMICS_ENCODE, i,
                       SF_WITH(SF_FIRST_WORD, table->first_words[i]),
                       SF_WITH(SF_TOTAL_WORDS, total_words(fold)),
                       SF_WITH(SF_TALLY_WORDS, tally_words(folds, fold)),
                       SF_WITH(SF_DIRECTION, direction(fold)),
                       SF_WITH(SF_FLOATING, sf_is_floating(fold->finish_type)));
    }
    add_combine(draft, false);
}

/* The cells that a group has room for in local memory, even with a word for each one's owner. */
static int64_t local_buckets(const sf_job *job, int64_t words)
{
    const int64_t wanted = job->style == SF_GPU_STYLE ? GPU_LOCAL_BYTES : CPU_LOCAL_BYTES;
    const int64_t bytes = sf_min(wanted, job->device->local_memory_size - WORD_SIZE);
    return bytes / (words * WORD_SIZE);
}

static samefold_status plan_deposit(const sf_job *job, const cells *table)
{
    const int64_t group_size = job->style == SF_GPU_STYLE ? sf_group_size(job, GROUP_SIZE) : 1;
    const bool claims = table->count > local_buckets(job, table->words);
    const int64_t buckets = local_buckets(job, table->words + claims);
    const int64_t copies =
        sf_floor_power_of_two(sf_min(buckets / table->count, sf_min(group_size, MOST_COPIES)));

    sf_draft draft;
    sf_begin_with_lists(&draft, job, group_size);
    add_cells(&draft, table);
    const sf_stretches stretches = sf_add_stretches(&draft, HEIGHT, group_size, buckets);
    add_combine(&draft, true);
    SF_SET(&draft, SF_BUCKETS, buckets);
    SF_SET(&draft, SF_CLAIMS, claims);
    /* An array's keys leave time for the tests, but computed ones may not. */
    SF_SET(&draft, SF_JOINS_NEIGHBOURS, !job->problem->key || copies < MOST_COPIES);
    SF_PASS(&draft, copies, copies);
    if (claims)
        sf_text_format(&draft.pass.summary, "combines into %" PRId64 " hot bins", buckets);
    else
        sf_text_format(&draft.pass.summary, "combines into %" PRId64 " copies of the bins", copies);
    sf_text_format(&draft.pass.summary, " in local memory, in stretches of %" PRId64,
                   stretches.length * stretches.patch.height);
    return sf_draft_finish(&draft, SF_FILE_GROUPS_ATOMICS_DEPOSIT, stretches.count);
}

static samefold_status plan_finish(const sf_job *job, const cells *table)
{
    sf_draft draft;
    sf_begin_tasks(&draft, job);
    add_cells(&draft, table);
    sf_add_results(&draft);
    sf_text_add(&draft.pass.summary, "finishes the bins");
    return sf_finish_tasks(&draft, SF_FILE_GROUPS_ATOMICS_FINISH, table->count);
}

static samefold_status plan(const sf_job *given)
{
    /* No offsets will give the bins' sizes, so the folds that need them keep tallies. */
    const sf_folds folds = sf_with_tallies(given->folds);
    sf_job job = *given;
    job.folds = &folds;

    cells table = lay_out_cells(&job);
    SF_TRY(sf_plan_zeros(&job, table.count * table.words * WORD_SIZE, &table.offset));
    SF_TRY(plan_deposit(&job, &table));
    return plan_finish(&job, &table);
}

const sf_schedule sf_atomics = {
    .name = "atomics",
    .kinds = SF_KEYS_JOB,
    .style = SF_EITHER_STYLE,
    .can_serve = can_serve,
    .plan = plan,
};
