/* Plans the radix sort in kernels/groups/sort/. Its kernels know no operator. */

#include <inttypes.h>

#include "core/planner/groups/groups.h"
#include "core/problem/types.h"

enum {
    /* A wider digit leaves a tile too few items of each to write whole sectors. */
    DIGIT_BITS = 8,
    RADIX = 1 << DIGIT_BITS,
    GROUP_SIZE = RADIX,
    MOST_ITEMS = 16, /* For each lane, in registers. */
    COUNTED_ITEMS = 8,
    /* The local memory that scatter.cl needs beside its items. */
    OVERHEAD_BYTES = 9 << 10,
    /* Enough groups that the last wave is a small part of the work. */
    GPU_STRETCHES_PER_UNIT = 32,
    CPU_STRETCHES_PER_UNIT = 8,
    /* The shortest stretch keeps the table small beside the items, and the longest suits the 32
     * bits that count it. */
    SHORTEST_STRETCH = 4096,
    LONGEST_STRETCH = 1 << 30
};

/* One digit's three launches. */
typedef struct digit_pass {
    const sf_grouper *grouper;
    const sf_sort *sort;
    int64_t group_size, items; /* Of scatter.cl. */
    int64_t stretch_length, stretch_count;
    int64_t table;
    bool first, last;
    int shift, bits;
    sf_items source, target;
} digit_pass;

int sf_digit_count(int bit_count)
{
    return (int)sf_max(sf_divide_up(bit_count, DIGIT_BITS), 1);
}

static samefold_type payload_type(const digit_pass *pass)
{
    return pass->sort->carries_values ? pass->grouper->job->problem->operands[0].layout.type
                                      : pass->grouper->position_type;
}

static void choose_stretches(digit_pass *pass)
{
    const sf_job *job = pass->grouper->job;
    const int64_t count = job->geometry.reduced.count;
    const bool gpu = pass->grouper->style == SF_GPU_STYLE;
    pass->group_size = pass->items = 1;
    if (gpu) {
        const int64_t item_size = pass->sort->key_size + sf_type(payload_type(pass))->size;
        pass->group_size = sf_min(sf_group_size(job, GROUP_SIZE), RADIX);
        pass->items = sf_clamp(sf_override(job->overrides->width, MOST_ITEMS), 1,
                               (job->device->local_memory_size - OVERHEAD_BYTES) /
                                   (pass->group_size * item_size));
    }
    const int64_t per_unit = gpu ? GPU_STRETCHES_PER_UNIT : CPU_STRETCHES_PER_UNIT;
    const int64_t share = pass->grouper->style == SF_GENERAL_STYLE
                              ? 0
                              : sf_divide_up(count, job->device->compute_units * per_unit);
    const int64_t tile = pass->group_size * pass->items;
    pass->stretch_length =
        job->overrides->rounds > 0
            ? job->overrides->rounds * tile
            : sf_round_up(sf_clamp(share, SHORTEST_STRETCH, LONGEST_STRETCH), tile);
    pass->stretch_count = sf_max(sf_divide_up(count, pass->stretch_length), 1);
}

static void begin(sf_draft *draft, const digit_pass *pass, int64_t group_size)
{
    sf_begin_step(draft, pass->grouper, group_size, pass->grouper->job->problem->results[0].output);
    sf_define(draft, "SF_RADIX", RADIX);
    sf_wide_argument(draft, "table", pass->table);
    sf_argument(draft, "stretch_count", pass->stretch_count);
    sf_include(draft, "parts/prefix.cl");
    sf_include(draft, "groups/sort/table.cl");
}

static void add_items(sf_draft *draft, const digit_pass *pass)
{
    const bool reads_keys = pass->first && !pass->sort->inverts;
    if (reads_keys || !pass->sort->stores_keys) {
        sf_add_geometry(draft, &draft->job->geometry);
        sf_add_keys(draft);
    }
    sf_define(draft, "SF_FIRST_PASS", reads_keys);
    sf_define(draft, "SF_STORES_KEYS", pass->sort->stores_keys);
    sf_define(draft, "SF_KEY_BITS", INT64_C(8) * pass->sort->key_size);
    sf_wide_argument(draft, "kept_count", pass->sort->kept_count);
    sf_wide_argument(draft, "source_keys", pass->source.keys);
    sf_wide_argument(draft, "source_payloads", pass->source.payloads);
    sf_argument(draft, "position_count", draft->job->geometry.reduced.count);
    sf_argument(draft, "stretch_length", pass->stretch_length);
    sf_argument(draft, "digit_shift", pass->shift);
    sf_argument(draft, "digit_mask", (1 << pass->bits) - 1);
    sf_include(draft, "groups/sort/items.cl");
}

static samefold_status plan_count(const digit_pass *pass)
{
    sf_draft draft;
    begin(&draft, pass, pass->group_size);
    add_items(&draft, pass);
    sf_define(&draft, "SF_ITEMS", pass->group_size > 1 ? COUNTED_ITEMS : 1);
    sf_include(&draft, "groups/counters.cl");
    sf_text_format(&draft.pass.summary, "counts %d bits from bit %d, in stretches of %" PRId64,
                   pass->bits, pass->shift, pass->stretch_length);
    return sf_draft_finish(&draft, "groups/sort/count.cl", pass->stretch_count);
}

static samefold_status plan_prefix(const digit_pass *pass)
{
    sf_draft draft;
    begin(&draft, pass, pass->group_size);
    sf_text_add(&draft.pass.summary, "adds up the counts");
    return sf_draft_finish(&draft, "groups/sort/prefix.cl", RADIX);
}

static samefold_status plan_moves(const digit_pass *pass)
{
    const sf_sort *sort = pass->sort;
    sf_draft draft;
    begin(&draft, pass, pass->group_size);
    add_items(&draft, pass);
    if (pass->first && sort->carries_values)
        sf_add_stream(&draft, 0, SF_NO_CONSTANT_STEPS);
    sf_define(&draft, "SF_ITEMS", pass->items);
    sf_define(&draft, "SF_RESIDENT_GROUPS",
              draft.job->problem->flags & (1 << 29) ? 3
                                                    : sf_override(draft.job->overrides->lanes, 2));
    sf_define(&draft, "SF_READS_INPUT", pass->first && sort->carries_values);
    sf_define(&draft, "SF_NUMBERS_ITEMS", pass->first && !sort->carries_values);
    sf_define(&draft, "SF_INVERTS", pass->last && sort->inverts);
    sf_wide_argument(&draft, "target_keys", pass->target.keys);
    sf_wide_argument(&draft, "target_payloads", pass->target.payloads);
    sf_bind(&draft, "SF_PAYLOAD_TYPE", "%s", sf_type(payload_type(pass))->name);
    sf_include(&draft, "groups/sort/moves.cl");
    sf_unbind(&draft);
    sf_text_format(&draft.pass.summary, "moves %s%s, %" PRId64 " at a time",
                   sort->stores_keys ? "keys and " : "",
                   sort->carries_values ? "values" : "positions", pass->group_size * pass->items);
    return sf_draft_finish(&draft,
                           pass->grouper->style == SF_GPU_STYLE ? "groups/sort/scatter.cl"
                                                                : "groups/sort/serial.cl",
                           pass->stretch_count);
}

samefold_status sf_plan_sort(const sf_grouper *grouper, const sf_sort *sort)
{
    sf_job *job = grouper->job;
    digit_pass pass = {.grouper = grouper,
                       .sort = sort,
                       .first = true,
                       .shift = sort->first_bit,
                       .source.keys = sort->source_keys};
    choose_stretches(&pass);
    SF_TRY(sf_reserve_scratch(job, RADIX * (pass.stretch_count + 1), job->index_size, &pass.table));

    /* Items go back and forth between their final place and a spare one. */
    const int digits = sf_digit_count(sort->bit_count);
    const int64_t spare_count = digits > 1 ? job->geometry.reduced.count : 0;
    sf_items spare;
    SF_TRY(
        sf_reserve_scratch(job, sort->stores_keys ? spare_count : 0, sort->key_size, &spare.keys));
    SF_TRY(
        sf_reserve_scratch(job, spare_count, sf_type(payload_type(&pass))->size, &spare.payloads));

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
    return SAMEFOLD_OK;
}

samefold_status sf_plan_offsets(const sf_grouper *grouper, const sf_sort *sort, int64_t offsets)
{
    const sf_problem *problem = grouper->job->problem;
    sf_draft draft;
    sf_begin_tasks(&draft, grouper, problem->results[0].output);
    add_items(&draft, &(digit_pass){.grouper = grouper, .sort = sort, .source = sort->sorted});
    sf_wide_argument(&draft, "offset_area", offsets);
    sf_argument(&draft, "last_offset", problem->bin_count);
    sf_text_add(&draft.pass.summary, "finds where each bin begins");
    return sf_finish_tasks(&draft, "groups/sort/offsets.cl", problem->bin_count + 1);
}
