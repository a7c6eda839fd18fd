/* Plans the kernels in kernels/exact/slots/. */

#include "core/schedules/exact/slots.h"

#include <inttypes.h>

#include "core/problem/types.h"
#include "core/schedules/exact/exact.h"
#include "core/schedules/groups/groups.h"

enum {
    COUNTER_SIZE = sizeof(uint64_t),
    HEAD_SIZE = 128,    /* The cache line before the planes. */
    CELLS_PER_WORD = 8, /* Of the special bits after them. */
    /* The bits that a counter keeps for the number of its pieces: a multiple of the first, and at
     * least the second, so that few kernels serve every size. */
    HEADROOM_GRAIN = 2,
    LEAST_HEADROOM = 20,
    NARROWEST_STEP = 8,
    /* The slots may take this many times the input, or else this many bytes. */
    SCRATCH_RATIO = 4,
    SMALL_SCRATCH = 64 << 20,
    /* With more outputs than this to a key, a sort costs less than atomics that miss the cache. */
    WIDEST_ROW = 4,
    /* And with more than this, less than any that add to several counters for each element. */
    WIDEST_DEAR_ROW = 16,
    /* Below this many elements, the sort's launches outweigh that. */
    FEWEST_FOR_SORT = 1 << 21,
    SPARE_BYTES = 64, /* For what deposit.cl keeps there beside its buckets. */
    FINISH_BATCH = 4, /* The counters that a GPU's lane loads at once. */
    /* Clearing fewer bytes than this costs less than the two launches of an idle second sweep. */
    LEAST_RARE_BYTES = 16 << 20
};

/* How groups deposit a problem of at least so many elements. The fewer elements a group has, the
 * fewer buckets repay clearing and flushing. Local memory may allow fewer still. */
typedef struct tier {
    int64_t elements, group_size, height, buckets;
} tier;

static const tier gpu_tiers[] = {
    {1 << 22, 512, 4, 4096}, {1 << 18, 256, 4, 1024}, {0, 128, 1, 128}};
static const tier cpu_tier = {0, 1, 4, 1 << 14};

/* A type's values as terms: the bits of a magnitude, and the places of 1 and of the greatest. Every
 * integer has the first place. Few data go beyond the usual exponents: for f64, those of f32. */
typedef struct terms {
    int digits, place_of_one, last_place;
    int least_usual, greatest_usual;
} terms;

static const terms floats = {24, 126, 253, -40, 31}, doubles = {53, 1022, 2045, -126, 127},
                   integers = {64, 0, 0, 0, 0};

/* See layout.cl and slots.cl. */
typedef struct slots {
    int step, skew, pieces, piece_bits;
    int first_place;
    int planes; /* For the finite values of one part. */
    int first_usual, end_of_usual;
    int64_t cells, count;
    int64_t offset; /* In the scratch. */
    bool rare;      /* The second sweep is being planned. */
} slots;

static int plane_of(const slots *table, int place)
{
    return (place + table->skew) / table->step;
}

/* Cuts a magnitude into the fewest pieces that leave room to shift it. The planes are skewed so
 * that one takes the values from well below 1 to somewhat above: data are often scaled so, and one
 * plane needs half the cache that two do. */
static void cut_into_pieces(slots *table, terms values)
{
    const int bits = table->piece_bits, least = values.last_place > 0 ? NARROWEST_STEP : 1;
    table->pieces = (int)sf_divide_up(values.digits + least - 1, bits);
    table->step = (int)sf_min(table->pieces * bits - values.digits + 1, bits);
    const int below_one = table->step * 2 / 3;
    table->skew = (table->step + below_one - values.place_of_one % table->step) % table->step;
    table->planes = plane_of(table, values.last_place) + 1;
}

static int64_t slot_size(const slots *table)
{
    return (int64_t)table->pieces * COUNTER_SIZE;
}

static int64_t table_size(const slots *table)
{
    return table->count * slot_size(table) +
           sf_divide_up(table->cells, CELLS_PER_WORD) * (int64_t)sizeof(uint32_t);
}

static bool counts(const sf_fold *fold)
{
    return sf_operator(fold->op)->traits & SF_USES_COUNT;
}

static bool has_rare_planes(const slots *table)
{
    return table->end_of_usual - table->first_usual < table->planes;
}

static int64_t bytes_read(const sf_job *job)
{
    uint64_t read, written;
    sf_problem_traffic(job->problem, &read, &written);
    return (int64_t)read;
}

/* f32 data do leave their usual range at times, so there the saving must match a second sweep. */
static void choose_usual_planes(slots *table, const sf_job *job, const terms *values)
{
    const int64_t risk = values == &floats ? bytes_read(job) : 0;
    const int64_t least = sf_override(job->overrides->width, sf_max(LEAST_RARE_BYTES, risk));
    table->end_of_usual = table->planes;
    if (table_size(table) < least)
        return;
    table->first_usual = plane_of(table, values->place_of_one + values->least_usual);
    table->end_of_usual = plane_of(table, values->place_of_one + values->greatest_usual) + 1;
}

static slots lay_out_slots(const sf_job *job, const sf_fold *fold)
{
    const bool wide = fold->real_type == SAMEFOLD_F64, floating = sf_is_floating(fold->value_type);
    const int64_t needed = sf_round_up(sf_ceil_log2(job->geometry->reduced.count), HEADROOM_GRAIN);
    const int64_t headroom = sf_max(needed, sf_override(job->overrides->steps, LEAST_HEADROOM));
    slots table = {.piece_bits = (int)sf_max(63 - headroom, 1),
                   .first_place = floating ? 0
                                  : wide   ? 1074
                                           : 149,
                   .cells = job->problem->bin_count * job->geometry->kept.count};
    const terms *values = !floating ? &integers : wide ? &doubles : &floats;
    cut_into_pieces(&table, *values);
    const int64_t planes = sf_part_count(fold->finish_type) * table.planes + counts(fold);
    table.count = sf_min(table.cells, INT32_MAX) * planes;
    choose_usual_planes(&table, job, values);
    return table;
}

static void add_slots(sf_draft *draft, const slots *table)
{
    const sf_fold *fold = &draft->job->folds->folds[0];
    sf_add_geometry(draft);
    sf_add_folds(draft);
    SF_SET(draft, SF_STEP, table->step);
    SF_SET(draft, SF_SKEW, table->skew);
    SF_SET(draft, SF_PIECES, table->pieces);
    SF_SET(draft, SF_PIECE_BITS, table->piece_bits);
    SF_SET(draft, SF_PLANES, table->planes);
    SF_SET(draft, SF_FIRST_PLACE, table->first_place);
    SF_SET(draft, SF_SLOT_PARTS, sf_part_count(fold->finish_type));
    SF_SET(draft, SF_REAL_SIZE, sf_type(fold->real_type)->size);
    SF_SET(draft, SF_COUNTS, counts(fold));
    SF_SET(draft, SF_FIRST_USUAL, table->first_usual);
    SF_SET(draft, SF_END_OF_USUAL, table->end_of_usual);
    SF_PASS(draft, cells, table->offset);
    SF_PASS(draft, cell_count, table->cells);
    SF_PASS(draft, rare, table->rare);
}

static samefold_status plan_clear(const sf_job *job, const slots *table)
{
    sf_draft draft;
    sf_begin_clearing(&draft, job);
    add_slots(&draft, table);
    sf_text_add(&draft.pass.summary,
                table->rare ? "clears any rare slots that are needed" : "clears the usual slots");
    return sf_finish_tasks(&draft, SF_FILE_EXACT_SLOTS_CLEAR, table->cells * table->pieces);
}

static int64_t element_count(const sf_job *job)
{
    return job->geometry->kept.count * job->geometry->reduced.count;
}

static tier choose_tier(const sf_job *job, const slots *table)
{
    tier chosen = cpu_tier;
    if (job->style == SF_GPU_STYLE) {
        const tier *found = gpu_tiers;
        while (element_count(job) < found->elements)
            found++;
        chosen = *found;
        chosen.group_size = sf_group_size(job, chosen.group_size);
    }
    const int64_t bucket_size = (int64_t)sizeof(uint32_t) + slot_size(table);
    chosen.buckets = sf_clamp(sf_override(job->overrides->lanes, chosen.buckets), 1,
                              (job->device->local_memory_size - SPARE_BYTES) / bucket_size);
    return chosen;
}

static samefold_status plan_deposit(const sf_job *given, const slots *table)
{
    sf_folds values = *given->folds;
    values.folds[0].form = sf_operator(SAMEFOLD_SUM)->forms[0];
    sf_job job = *given;
    job.folds = &values;

    const tier groups = choose_tier(&job, table);
    const int sharers = groups.group_size % table->pieces == 0 ? table->pieces : 1;

    sf_draft draft;
    sf_begin_with_lists(&draft, &job, groups.group_size);
    add_slots(&draft, table);
    const sf_stretches stretches =
        sf_add_stretches(&draft, groups.height, groups.group_size / sharers, groups.buckets);
    SF_SET(&draft, SF_BUCKETS, groups.buckets);
    SF_SET(&draft, SF_SHARERS, sharers);
    SF_SET(&draft, SF_INTEGER_VALUES, !sf_is_floating(values.folds[0].value_type));
    SF_SET(&draft, SF_WIDE_ATOMICS, job.device->wide_atomics);
    sf_text_format(&draft.pass.summary,
                   "adds %d to each %selement's bin, of %d slots, with %" PRId64
                   " hot slots in local memory",
                   table->pieces, table->rare ? "rare " : "", table->planes, groups.buckets);
    return sf_draft_finish(&draft, SF_FILE_EXACT_SLOTS_DEPOSIT, stretches.count);
}

static samefold_status plan_finish(const sf_job *given, const slots *table)
{
    /* Its state is an sf_cell_slots, of six words at most, and a result. */
    static const sf_form in_slots = {
        .file = SF_FILE_OPERATORS_EXACT_SLOTS, .reals = 2, .exponents = 6};
    sf_folds folds = *given->folds;
    if (given->problem->part.goal != SF_FOLD_TO_SHARE)
        folds.folds[0].form = in_slots;
    folds = sf_with_tallies(&folds);
    sf_job job = *given;
    job.folds = &folds;

    sf_draft draft;
    sf_begin_tasks(&draft, &job);
    add_slots(&draft, table);
    sf_add_results(&draft);
    SF_SET(&draft, SF_BATCH,
           job.style == SF_GPU_STYLE ? sf_divide_up(FINISH_BATCH, table->pieces) : 1);
    sf_text_add(&draft.pass.summary, "rounds the bins");
    return sf_finish_tasks(&draft, SF_FILE_EXACT_SLOTS_FINISH, table->cells);
}

static samefold_status plan(const sf_job *given)
{
    const sf_folds folds = sf_with_tallies(given->folds);
    sf_job job = *given;
    job.folds = &folds;

    slots table = lay_out_slots(&job, &folds.folds[0]);
    const int64_t size = HEAD_SIZE + table_size(&table);
    if (has_rare_planes(&table)) {
        SF_TRY(sf_reserve_scratch(&job, size, 1, &table.offset));
        SF_TRY(plan_clear(&job, &table));
        SF_TRY(plan_deposit(&job, &table));
        table.rare = true;
        SF_TRY(plan_clear(&job, &table));
    } else {
        SF_TRY(sf_plan_zeros(&job, size, &table.offset));
    }
    SF_TRY(plan_deposit(&job, &table));
    return plan_finish(&job, &table);
}

/* A bucket's owner is one word. */
static bool can_number(const slots *table)
{
    return table->count > 0 && table->count < INT32_MAX;
}

/* A sort costs the same for a key however long its row is. Atomics on a row share sectors, which
 * makes them cheap on a GPU as long as a plane stays in the cache. */
static bool beats_sorting(const sf_job *job, const sf_fold *fold, const slots *table)
{
    const int64_t row = job->geometry->kept.count, parts = sf_part_count(fold->finish_type);
    const bool is_cached = table->cells * parts * slot_size(table) <= job->device->cache_size / 2;
    const bool is_dear = parts * table->pieces + counts(fold) > 1;
    if (job->style != SF_GPU_STYLE || !is_cached)
        return row <= WIDEST_ROW;
    return !is_dear || row <= WIDEST_DEAR_ROW || element_count(job) < FEWEST_FOR_SORT;
}

bool sf_slots_suit(const sf_job *job, const sf_fold *fold)
{
    const slots table = lay_out_slots(job, fold);
    const int64_t room = sf_max(SCRATCH_RATIO * bytes_read(job), SMALL_SCRATCH);
    return can_number(&table) && beats_sorting(job, fold, &table) &&
           table_size(&table) <= sf_min(room, job->device->largest_buffer / 2);
}

static bool can_serve(const sf_job *job)
{
    if (!sf_sums_in_limbs(job) || job->folds->count != 1)
        return false;
    const slots table = lay_out_slots(job, &job->folds->folds[0]);
    return can_number(&table);
}

static bool suits(const sf_job *job)
{
    return sf_slots_suit(job, &job->folds->folds[0]);
}

const sf_schedule sf_exact_slots = {
    .name = "slots",
    .kinds = SF_KEYS_JOB,
    .style = SF_EITHER_STYLE,
    .needs_exact_sums = true,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};
