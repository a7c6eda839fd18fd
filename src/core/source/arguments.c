/* Declares each field of a kernel's sf_plan as it stores the value, so the two cannot disagree. */

#include <string.h>

#include "core/source/draft.h"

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
    uint64_t reciprocal = 1 / denominator, remainder = 1 % denominator;
    for (int bit = 0; bit < 8 * size - 1 + shift; bit++) {
        const bool fits = 2 * remainder >= denominator;
        reciprocal = 2 * reciprocal + fits;
        remainder = 2 * remainder - (fits ? denominator : 0);
    }
    store(draft, (uint64_t)divisor, size);
    store(draft, reciprocal + (remainder != 0), size);
    store(draft, (uint64_t)shift, size);
}

void sf_argument(sf_draft *draft, const char *name, int64_t value)
{
    sf_text_format(&draft->fields, "    sf_index %s;\n", name);
    store(draft, (uint64_t)value, draft->job->index_size);
}

void sf_wide_argument(sf_draft *draft, const char *name, int64_t value)
{
    sf_text_format(&draft->fields, "    i64 %s;\n", name);
    store(draft, (uint64_t)value, sizeof value);
}

void sf_divisor_argument(sf_draft *draft, const char *name, int64_t divisor)
{
    sf_text_format(&draft->fields, "    sf_divisor %s;\n", name);
    store_divisor(draft, divisor);
}

void sf_list_argument(sf_draft *draft, const char *name, const int64_t *values, int count)
{
    sf_text_format(&draft->fields, "    sf_unsigned %s[%d];\n", name, count);
    for (int i = 0; i < count; i++)
        store(draft, (uint64_t)values[i], draft->job->index_size);
}

void sf_wide_list_argument(sf_draft *draft, const char *name, const int64_t *values, int count)
{
    sf_text_format(&draft->fields, "    i64 %s[%d];\n", name, count);
    for (int i = 0; i < count; i++)
        store(draft, (uint64_t)values[i], sizeof *values);
}

void sf_divisor_list_argument(sf_draft *draft, const char *name, const int64_t *values, int count)
{
    sf_text_format(&draft->fields, "    sf_divisor %s[%d];\n", name, count);
    for (int i = 0; i < count; i++)
        store_divisor(draft, values[i]);
}

int64_t sf_scratch_argument(sf_draft *draft, const char *name, int64_t count, int64_t item_size)
{
    int64_t offset = 0;
    if (draft->status == SAMEFOLD_OK)
        draft->status = sf_reserve_scratch(draft->job, count, item_size, &offset);
    sf_wide_argument(draft, name, offset);
    return offset;
}
