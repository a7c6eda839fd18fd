#include "counts.h"

#include "core/runtime/enqueue/backlog.h"

enum { SPACING = 4 };
_Static_assert((int)TEST_MANY_SIZES > (int)SF_BACKLOG_PLAN_LIMIT, "some plans must be evicted");

test_counts *test_make_counts(samefold_context *context, int call_count)
{
    const size_t length = TEST_LONG_COUNT + (size_t)call_count * SPACING;
    int32_t *integers = test_allocate(length * sizeof *integers);
    for (size_t i = 0; i < length; i++)
        integers[i] = (int32_t)i;
    const size_t size = (size_t)call_count * sizeof(int64_t);
    const test_counts counts = {context, test_buffer(context, length * sizeof *integers),
                                test_buffer(context, size)};
    assert_ok(samefold_upload(context, counts.integers, 0, integers, length * sizeof *integers));
    assert_ok(samefold_upload(context, counts.totals, 0, test_allocate(size), size));
    return TEST_KEEP(&counts);
}

static samefold_status enqueue(const test_counts *counts, int call, int64_t length,
                               const samefold_array *index, void *stream)
{
    const samefold_array *x = SAMEFOLD_ARRAY(.type = SAMEFOLD_I32, .memory = SAMEFOLD_DEVICE,
                                             SAMEFOLD_SHAPE(length), .data = counts->integers,
                                             .offset = (uint64_t)call * SPACING * sizeof(int32_t));
    const samefold_array *table =
        SAMEFOLD_ARRAY(.name = "table", .type = SAMEFOLD_I32, .memory = SAMEFOLD_DEVICE,
                       SAMEFOLD_SHAPE(2), .data = counts->integers);
    const samefold_array *total =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_I64, .memory = SAMEFOLD_DEVICE, .data = counts->totals,
                       .offset = (uint64_t)call * sizeof(int64_t));
    const samefold_result *sum = SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = 1, .output = total,
                                                 .value = index ? "x * table(row)" : NULL);
    return samefold_enqueue(counts->context,
                            SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(sum),
                                             .tables = &table, .table_count = index != NULL,
                                             .scalars = &index, .scalar_count = index != NULL),
                            stream);
}

samefold_status test_enqueue_count(const test_counts *counts, int call, int64_t length,
                                   void *stream)
{
    return enqueue(counts, call, length, NULL, stream);
}

samefold_status test_enqueue_lookup(const test_counts *counts, int call, int64_t length,
                                    int32_t index, void *stream)
{
    return enqueue(counts, call, length,
                   SAMEFOLD_ARRAY(.name = "row", .type = SAMEFOLD_I32, .data = &index), stream);
}

samefold_status test_enqueue_many(const test_counts *counts, int64_t longest, void *stream)
{
    for (int call = 0; call < TEST_MANY_SIZES; call++)
        SF_TRY(call % 2 ? test_enqueue_lookup(counts, call, longest - call, 1, stream)
                        : test_enqueue_count(counts, call, longest - call, stream));
    return SAMEFOLD_OK;
}

void test_check_count(const test_counts *counts, int call, int64_t length)
{
    int64_t total = 0;
    assert_ok(samefold_download(counts->context, &total, counts->totals,
                                (uint64_t)call * sizeof total, sizeof total));
    assert_int_equal(total, length * call * SPACING + length * (length - 1) / 2);
}
