#include "core/schedules/groups/sort.h"

#include <inttypes.h>

#include "core/problem/types.h"

enum {
    /* A wider digit leaves a tile too few items of each to write whole sectors. */
    DIGIT_BITS = 8,
    RADIX = 1 << DIGIT_BITS,
    GROUP_SIZE = RADIX,
    /* Long tiles write long runs, which gains more than a third group in a multiprocessor would. */
    MOST_ITEMS = 20,
    RESIDENT_GROUPS = 2,
    COUNTED_ITEMS = 8,
    /* The local memory that scatter.cl needs beside its items. */
    OVERHEAD_BYTES = 9 << 10,
    /* Smaller groups would have tiles hardly longer than their rows of counts. */
    SMALLEST_GROUP = 32,
    /* Enough groups to fill the device, and few enough that adding up their counts is quick. */
    STRETCHES_PER_UNIT = 8,
    /* A lone lane's tile is long beside its row of counts, and fits the room left by indices. */
    SHORTEST_SERIAL_TILE = 8192,
    LONGEST_SERIAL_TILE = 1 << 20,
    LONGEST_STRETCH = 1 << 30 /* Its counts have 32 bits. */
};

/* One digit's three launches. */
typedef struct digit_pass {
    const sf_job *job;
    const sf_sort *sort;
    int64_t group_size, items; /* Both 1 for serial.cl. */
    int64_t tile_length, tile_count;
    int64_t stretch_tiles, stretch_count;
    int64_t tile_table, stretch_table; /* In the scratch. */
    bool first, last;
    int shift, bits;
    sf_items source, target;
} digit_pass;

static int digit_count(int bit_count)
{
    return (int)sf_max(sf_divide_up(bit_count, DIGIT_BITS), 1);
}

samefold_status sf_reserve_keys(const sf_job *job, sf_sort *sort)
{
    return sf_reserve_scratch(job, sort->stores_keys ? job->geometry->reduced.count : 0,
                              sort->key_size, &sort->sorted.keys);
}

sf_sort sf_sort_by_bin(const sf_problem *problem)
{
    const int bits = sf_ceil_log2(problem->bin_count);
    return (sf_sort){.bit_count = bits,
                     .key_size = (int)sf_ceil_power_of_two(sf_divide_up(bits, 8)),
                     .stores_keys = digit_count(bits) > 1};
}

static samefold_type payload_type(const digit_pass *pass)
{
    return pass->sort->carries_values ? pass->job->problem->operands[0].layout.type
                                      : sf_position_type(pass->job);
}

static void choose_tiles(digit_pass *pass)
{
    const sf_job *job = pass->job;
    const int64_t count = job->geometry->reduced.count;
    const int64_t stretches = job->device->compute_units * STRETCHES_PER_UNIT;
    pass->group_size = sf_min(sf_group_size(job, GROUP_SIZE), RADIX);
    if (pass->job->style == SF_GPU_STYLE && pass->group_size >= SMALLEST_GROUP) {
        const int64_t item_size = pass->sort->key_size + sf_type(payload_type(pass))->size;
        pass->items = sf_clamp(sf_override(job->overrides->width, MOST_ITEMS), 1,
                               (job->device->local_memory_size - OVERHEAD_BYTES) /
                                   (pass->group_size * item_size));
        pass->tile_length = pass->group_size * pass->items;
    } else {
        const int64_t share = pass->job->style == SF_CPU_STYLE ? count / stretches : 0;
        pass->group_size = pass->items = 1;
        pass->tile_length = sf_clamp(share, SHORTEST_SERIAL_TILE, LONGEST_SERIAL_TILE);
    }
    pass->tile_count = sf_max(sf_divide_up(count, pass->tile_length), 1);
    pass->stretch_tiles =
        sf_min(sf_override(job->overrides->rounds, sf_divide_up(pass->tile_count, stretches)),
               LONGEST_STRETCH / pass->tile_length);
    pass->stretch_count = sf_divide_up(pass->tile_count, pass->stretch_tiles);
}

static void begin(sf_draft *draft, const digit_pass *pass)
{
    sf_begin_group_pass(draft, pass->job, pass->group_size);
    SF_SET(draft, SF_RADIX, RADIX);
    SF_PASS(draft, tile_table, pass->tile_table);
    SF_PASS(draft, stretch_table, pass->stretch_table);
    SF_PASS(draft, tile_count, pass->tile_count);
    SF_PASS(draft, stretch_count, pass->stretch_count);
    SF_PASS(draft, stretch_tiles, pass->stretch_tiles);
}

static void add_items(sf_draft *draft, const digit_pass *pass)
{
    const bool reads_keys = pass->first && !pass->sort->inverts;
    SF_PASS(draft, bin_count, draft->job->problem->bin_count);
    if (reads_keys || !pass->sort->stores_keys) {
        sf_add_geometry(draft);
        sf_add_keys(draft);
    }
    SF_SET(draft, SF_FIRST_PASS, reads_keys);
    SF_SET(draft, SF_STORES_KEYS, pass->sort->stores_keys);
    SF_SET(draft, SF_KEY_BITS, INT64_C(8) * pass->sort->key_size);
    SF_PASS(draft, bin_offsets, pass->sort->offsets);
    SF_PASS(draft, source_keys, pass->source.keys);
    SF_PASS(draft, source_payloads, pass->source.payloads);
    SF_PASS(draft, position_count, draft->job->geometry->reduced.count);
    SF_PASS(draft, tile_length, pass->tile_length);
    SF_PASS(draft, digit_shift, pass->shift);
    SF_PASS(draft, digit_mask, (1 << pass->bits) - 1);
}

static samefold_status plan_count(const digit_pass *pass)
{
    sf_draft draft;
    begin(&draft, pass);
    add_items(&draft, pass);
    SF_SET(&draft, SF_ITEMS, pass->group_size > 1 ? COUNTED_ITEMS : 1);
    sf_text_format(&draft.pass.summary, "counts %d bits from bit %d, in stretches of %" PRId64,
                   pass->bits, pass->shift, pass->stretch_tiles * pass->tile_length);
    return sf_draft_finish(&draft, SF_FILE_GROUPS_SORT_COUNT, pass->stretch_count);
}

static samefold_status plan_prefix(const digit_pass *pass)
{
    sf_draft draft;
    begin(&draft, pass);
    sf_text_add(&draft.pass.summary, "adds up the counts");
    return sf_draft_finish(&draft, SF_FILE_GROUPS_SORT_PREFIX, RADIX);
}

static samefold_status plan_moves(const digit_pass *pass)
{
    const sf_sort *sort = pass->sort;
    sf_draft draft;
    begin(&draft, pass);
    add_items(&draft, pass);
    if (pass->first && sort->carries_values)
        sf_add_track(&draft, 0);
    SF_SET(&draft, SF_ITEMS, pass->items);
    SF_SET(&draft, SF_RESIDENT_GROUPS, RESIDENT_GROUPS);
    SF_SET(&draft, SF_CARRIES_INPUT, pass->first && sort->carries_values);
    SF_SET(&draft, SF_NUMBERS_ITEMS, pass->first && !sort->carries_values);
    SF_SET(&draft, SF_INVERTS, pass->last && sort->inverts);
    SF_PASS(&draft, target_keys, pass->target.keys);
    SF_PASS(&draft, target_payloads, pass->target.payloads);
    SF_SET(&draft, SF_PAYLOAD_TYPE, payload_type(pass));
    sf_text_format(&draft.pass.summary, "moves %s%s, in tiles of %" PRId64,
                   sort->stores_keys ? "keys and " : "",
                   sort->carries_values ? "values" : "positions", pass->tile_length);
    return sf_draft_finish(
        &draft, pass->group_size > 1 ? SF_FILE_GROUPS_SORT_SCATTER : SF_FILE_GROUPS_SORT_SERIAL,
        pass->tile_count);
}

/* After the last digit. */
static samefold_status plan_offsets(const digit_pass *pass)
{
    const sf_problem *problem = pass->job->problem;
    sf_draft draft;
    sf_begin_tasks(&draft, pass->job);
    add_items(&draft, pass);
    sf_text_add(&draft.pass.summary, "finds where each bin begins");
    return sf_finish_tasks(&draft, SF_FILE_GROUPS_SORT_OFFSETS, problem->bin_count);
}

/* Items go back and forth between their final place and a spare one. */
static samefold_status reserve(digit_pass *pass, sf_items *spare)
{
    const sf_job *job = pass->job;
    const sf_sort *sort = pass->sort;
    const int64_t count = digit_count(sort->bit_count) > 1 ? job->geometry->reduced.count : 0;
    SF_TRY(sf_reserve_scratch(job, RADIX * pass->tile_count, sizeof(uint32_t), &pass->tile_table));
    SF_TRY(sf_reserve_scratch(job, RADIX * (pass->stretch_count + 1), job->index_size,
                              &pass->stretch_table));
    SF_TRY(sf_reserve_scratch(job, sort->stores_keys ? count : 0, sort->key_size, &spare->keys));
    return sf_reserve_scratch(job, count, sf_type(payload_type(pass))->size, &spare->payloads);
}

samefold_status sf_plan_sort(const sf_job *job, const sf_sort *sort)
{
    digit_pass pass = {.job = job,
                       .sort = sort,
                       .first = true,
                       .shift = sort->first_bit,
                       .source.keys = sort->source_keys};
    sf_items spare;
    choose_tiles(&pass);
    SF_TRY(reserve(&pass, &spare));

    const int digits = digit_count(sort->bit_count);
    for (int left = digits; left > 0; left--) {
        pass.last = left == 1;
        pass.bits = (sort->first_bit + sort->bit_count - pass.shift) / left;
        pass.target = left % 2 ? sort->sorted : spare;
        SF_TRY(plan_count(&pass));
        SF_TRY(plan_prefix(&pass));
        SF_TRY(plan_moves(&pass));
        pass.first = false;
        pass.shift += pass.bits;
        pass.source = pass.target;
    }
    return digits > 1 && !sort->inverts ? plan_offsets(&pass) : SAMEFOLD_OK;
}
