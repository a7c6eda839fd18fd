#include "core/planner/draft.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/problem/types.h"

/* ---- Arguments. Each field is declared as its value is stored, so the two cannot disagree. ----
 */

/* Past the end of the block it only counts, and sf_draft_finish() refuses the pass. */
static void store(sf_draft *draft, uint64_t value, int size)
{
    const uint32_t narrow = (uint32_t)value;
    const size_t at = (size_t)sf_round_up((int64_t)draft->argument_size, size);
    draft->argument_size = at + (size_t)size;
    if (draft->argument_size <= sizeof draft->pass.words)
        memcpy((char *)draft->pass.words + at, size == 4 ? (const void *)&narrow : &value,
               (size_t)size);
}

/* For an index below 2^(bits - 1), with shift = ceil(log2(divisor)), the quotient is
 * index * ceil(2^(bits - 1 + shift) / divisor) >> (bits - 1 + shift). */
static void store_divisor(sf_draft *draft, int64_t divisor)
{
    const int size = draft->job->index_size, shift = sf_ceil_log2(divisor);
    const uint64_t denominator = (uint64_t)sf_max(divisor, 1);
    /* One division gives the first 63 bits, and long division any more. */
    const int bits = 8 * size - 1 + shift, at_once = (int)sf_min(bits, 63);
    const uint64_t numerator = UINT64_C(1) << at_once;
    uint64_t reciprocal = numerator / denominator, remainder = numerator % denominator;
    for (int bit = at_once; bit < bits; bit++) {
        const bool fits = 2 * remainder >= denominator;
        reciprocal = 2 * reciprocal + fits;
        remainder = 2 * remainder - (fits ? denominator : 0);
    }
    store(draft, (uint64_t)divisor, size);
    store(draft, reciprocal + (remainder != 0), size);
    store(draft, (uint64_t)shift, size);
}

void sf_add_argument(sf_draft *draft, sf_argument argument, int array, const int64_t *values,
                     int count)
{
    const sf_field_type type = sf_arguments[argument].type;
    const bool is_wide = type == SF_I64_FIELD || type == SF_U64_FIELD;
    sf_spec_add_field(&draft->pass.spec, argument, array, count);
    for (int i = 0; i < count; i++) {
        if (type == SF_DIVISOR_FIELD)
            store_divisor(draft, values[i]);
        else
            store(draft, (uint64_t)values[i], is_wide ? 8 : draft->job->index_size);
    }
}

int64_t sf_add_scratch_argument(sf_draft *draft, sf_argument argument, int64_t count,
                                int64_t item_size)
{
    int64_t offset = 0;
    if (draft->status == SAMEFOLD_OK)
        draft->status = sf_reserve_scratch(draft->job, count, item_size, &offset);
    sf_add_argument(draft, argument, SF_NO_INSTANCE, &offset, 1);
    return offset;
}

/* ---- The frame of every kernel ---- */

static void add_precision(sf_spec *spec, samefold_type complex_type, samefold_type bits_type)
{
    const samefold_type real = sf_type(complex_type)->part;
    const int bits = 8 * sf_type(real)->size;
    SF_INSTANTIATE(spec, SF_FILE_TYPES_FLOATING, bits, SF_WITH(real, real),
                   SF_WITH(real_bits, bits_type), SF_WITH(complex_type, complex_type),
                   SF_WITH(SF_BITS, bits));
}

static void describe_device(sf_draft *draft)
{
    const sf_capabilities *device = draft->job->device;
    const bool has_subgroups =
        device->subgroup_size > 0 && draft->pass.group_size >= device->subgroup_size;
    draft->pass.spec.dialect = device->dialect;
    SF_SET(draft, SF_FP64, device->fp64);
    SF_SET(draft, SF_PTX, device->ptx_architecture);
    SF_SET(draft, SF_SUBGROUP_SIZE, has_subgroups ? device->subgroup_size : 0);
    SF_SET(draft, SF_EMULATES_SUBGROUPS, has_subgroups && device->emulates_subgroups);
    SF_SET(draft, SF_EARLY_STARTS, device->early_starts);
    add_precision(&draft->pass.spec, SAMEFOLD_C64, SAMEFOLD_U32);
    if (device->fp64)
        add_precision(&draft->pass.spec, SAMEFOLD_C128, SAMEFOLD_U64);
}

/* See sf_pass. */
static void add_head(sf_draft *draft)
{
    static const int64_t filled_in_later[SF_MAX_BUFFERS + 2 * SAMEFOLD_MAX_SCALARS];
    const sf_problem *problem = draft->job->problem;
    const int buffers = problem->array_count + SF_OWN_BUFFERS;
    const int scalars = problem->operand_count - problem->array_count;
    draft->pass.array_count = problem->array_count;
    memcpy(draft->pass.homes, draft->job->homes, (size_t)problem->array_count * sizeof(sf_home));
    SF_SET(draft, SF_BUFFER_COUNT, buffers);
    SF_SET(draft, SF_BUFFERS, buffers);
    SF_PASS_LIST(draft, offsets, filled_in_later, buffers);
    if (scalars > 0)
        SF_PASS_LIST(draft, scalars, filled_in_later, 2 * scalars);
}

void sf_draft_begin(sf_draft *draft, const sf_job *job, int64_t group_size)
{
    *draft = (sf_draft){.job = job,
                        .pass = {.schedule = job->schedule->name, .group_size = group_size},
                        .constants = SF_NO_CONSTANT_STRIDES};
    describe_device(draft);
    add_head(draft);
    SF_SET(draft, SF_GROUP_SIZE, group_size);
    SF_SET(draft, SF_INDEX_BITS, INT64_C(8) * job->index_size);
    SF_SET(draft, SF_ORDINAL_BITS, INT64_C(8) * job->folds->ordinal_size);
    SF_SET(draft, SF_RANGED, sf_is_ranged(job->problem));
    SF_SET(draft, SF_READS_INPUTS, sf_reads_inputs(job));
}

static samefold_status append_pass(const sf_job *job, const sf_pass *pass)
{
    if (sf_spec_failed(&pass->spec) || pass->summary.failed)
        return SF_OUT_OF_HOST_MEMORY();
    const int64_t bytes =
        (int64_t)sizeof(int64_t) * (pass->word_count + pass->array_count + SF_OWN_BUFFERS);
    const int64_t limit = sf_min(job->device->max_argument_size, sizeof pass->words);
    if (bytes > limit)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "the operands and their axes need %" PRId64
                       " bytes of kernel arguments; this device's limit is %" PRId64,
                       bytes, limit);
    if (pass->group_count > sf_min(job->device->max_group_count, INT32_MAX))
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "the problem needs %" PRId64 " groups, more than one launch can have",
                       pass->group_count);

    sf_recipe *recipe = job->recipe;
    sf_pass *passes = realloc(recipe->passes, ((size_t)recipe->pass_count + 1) * sizeof *passes);
    if (!passes)
        return SF_OUT_OF_HOST_MEMORY();
    recipe->passes = passes;
    passes[recipe->pass_count++] = *pass;
    return SAMEFOLD_OK;
}

samefold_status sf_draft_finish(sf_draft *draft, sf_file main, int64_t group_count)
{
    sf_pass *pass = &draft->pass;
    /* Mesa 22 leaves the padding at a struct's end out of its size, so there must be none. */
    if (draft->argument_size % sizeof(int64_t) != 0)
        SF_PASS(draft, padding, 0);
    pass->spec.main = main;
    pass->group_count = group_count;
    pass->starts_early = draft->job->device->early_starts && draft->job->recipe->pass_count > 0;
    pass->word_count = (int)(draft->argument_size / sizeof(int64_t));
    if (draft->leaves_roots)
        draft->status =
            SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                    "the schedule %s must end its pass with sf_finish_chunks()", pass->schedule);
    if (draft->status == SAMEFOLD_OK)
        draft->status = append_pass(draft->job, pass);
    if (draft->status != SAMEFOLD_OK)
        sf_pass_free(pass);
    return draft->status;
}
