/* Host arrays: staged whole, and streamed through a bound. */
#include <inttypes.h>
#include <string.h>

#include "core/runtime/api/context.h"
#include "distributed/sample.h"

/* ---- A device that copies host arrays, and counts the memory that it holds ------------------- */

enum { MAX_BUFFERS = 64 };

static struct {
    const sf_backend *real;
    sf_backend counting;
    void *buffers[MAX_BUFFERS];
    int64_t sizes[MAX_BUFFERS];
    int64_t peak;
    bool wraps_host;
} meter;

static int find_buffer(const void *buffer)
{
    int i = 0;
    while (i < MAX_BUFFERS && meter.buffers[i] != buffer)
        i++;
    return i;
}

static void forget(const void *buffer)
{
    const int i = find_buffer(buffer);
    if (i < MAX_BUFFERS) {
        meter.buffers[i] = NULL;
        meter.sizes[i] = 0;
    }
}

static samefold_status counted_allocate(void *device, uint64_t size, const void *contents,
                                        void **buffer)
{
    SF_TRY(meter.real->allocate_own(device, size, contents, buffer));
    const int i = find_buffer(NULL);
    assert_true(i < MAX_BUFFERS);
    meter.buffers[i] = *buffer;
    meter.sizes[i] = (int64_t)size;
    return SAMEFOLD_OK;
}

static void counted_release(void *device, void *buffer)
{
    forget(buffer);
    meter.real->release(device, buffer);
}

/* A kernel's last two buffers are the scratch and the error record, which are not staging. */
static samefold_status counted_launch(void *device, void *stream, const sf_program *program,
                                      const sf_launch *launch)
{
    forget(launch->buffers[launch->buffer_count - 2]);
    forget(launch->buffers[launch->buffer_count - 1]);
    int64_t held = 0;
    for (int i = 0; i < MAX_BUFFERS; i++)
        held += meter.sizes[i];
    meter.peak = sf_max(meter.peak, held);
    return meter.real->launch(device, stream, program, launch);
}

static void restore(void *item)
{
    samefold_context *context = item;
    sf_context_set_capabilities(context, NULL);
    context->backend = meter.real;
    context->description.wraps_host = meter.wraps_host;
    context->staging_limit = 0;
}

/* Call it once in a test, after any sample_expected(). */
static void start_meter(void)
{
    samefold_context *context = test_context();
    sf_context_set_capabilities(context, NULL);
    memset(&meter, 0, sizeof meter);
    meter.real = context->backend;
    meter.wraps_host = context->description.wraps_host;
    meter.counting = *meter.real;
    meter.counting.allocate_own = counted_allocate;
    meter.counting.release = counted_release;
    meter.counting.launch = counted_launch;
    context->backend = &meter.counting;
    test_defer(restore, context);
}

/* Unless `copies`, a device that can use host memory in place does. */
static void set_staging(int64_t limit, bool copies)
{
    samefold_context *context = test_context();
    sf_context_set_capabilities(context, NULL); /* Which frees the cached plans' memory. */
    context->staging_limit = (uint64_t)limit;
    context->description.wraps_host = meter.wraps_host && !copies;
    meter.peak = 0;
}

/* Both ways of treating host memory. */
static void check_bound(const samefold_problem *problem, const samefold_problem *expected,
                        int64_t limit)
{
    for (int copies = !meter.wraps_host; copies < 2; copies++) {
        const samefold_problem *actual = test_copy_outputs(problem);
        set_staging(limit, copies);
        assert_ok(samefold_compute(test_context(), actual, NULL));
        test_check_outputs(actual, expected);
        if (limit > 0)
            assert_in_range(meter.peak, 0, limit);
    }
}

/* ---- Tests ----------------------------------------------------------------------------------- */

static void bounds_from_tiny_to_large_keep_the_bits(void **state)
{
    (void)state;
    const samefold_problem *problem = sample_problem(20011, 3);
    const samefold_problem *expected = sample_expected(problem);
    start_meter();
    for (int64_t limit = 6000; limit < 1000000; limit *= 3) {
        test_describe("a staging limit of %" PRId64, limit);
        check_bound(problem, expected, limit);
    }
}

static void layouts_stream_or_stage_whole(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "sum,argmax f32 700x50 axes=1 scatter",             /* Cut across the outputs. */
        "sum,argmax f32 60x900 axes=0 scatter",             /* Both ways, and packed. */
        "sum,argmax f32 90x301 strides=1,90",               /* Against the storage order. */
        "sum,argmax f32 3x9001 strides=-30000,-3 offset=1", /* Inside rows; reversed. */
        "sum,argmax f32 90x301 strides=1,100 order=memory tight",
        "sum f32 9001x4 axes=0 mask accumulate scatter",
    };
    start_meter();
    for (size_t i = 0; i < SF_LENGTH(lines); i++) {
        const samefold_problem *problem = test_case_problem(test_parse_case(lines[i]));
        const samefold_problem *expected = test_expected(problem);
        check_bound(problem, expected, 20000);
        check_bound(problem, expected, 0);
    }
}

static void random_layouts_stream(void **state)
{
    (void)state;
    static const char *const orders[] = {"row", "column", "memory"};
    test_random random = test_random_stream(1);
    start_meter();
    for (int trial = 0; trial < 2 * test_effort(); trial++) {
        enum { RANK = 3 };
        int64_t shape[RANK], strides[RANK], axes[RANK];
        int axis_count = 0;
        for (int axis = 0; axis < RANK; axis++) {
            shape[axis] = test_random_between(&random, 1, 40);
            if (!test_one_in(&random, 3))
                axes[axis_count++] = axis;
        }
        test_random_strides(&random, RANK, shape, true, strides);
        const samefold_problem *problem = test_case_problem(test_parse_case(test_format(
            "sum,argmax f32 %s strides=%s axes=%s order=%s scatter seed=%d",
            test_join(shape, RANK, "x"), test_join(strides, RANK, ","),
            test_join(axes, axis_count, ","), orders[trial % SF_LENGTH(orders)], trial)));
        samefold_problem general = *problem;
        general.flags = SAMEFOLD_GENERAL_SCHEDULE; /* Few kernels serve every layout. */
        check_bound(&general, test_expected(problem), test_random_between(&random, 2000, 20000));
    }
}

/* out[i] = table[x[i]] + i, where x[i] is odd. */
static const samefold_problem *lookup(const samefold_array *x, const samefold_array *table,
                                      const samefold_array *output)
{
    const samefold_result *result =
        TEST_KEEP(SAMEFOLD_RESULT(.value = "t(x) + (i32)index0", .output = output));
    return TEST_KEEP(SAMEFOLD_PROBLEM(.input_count = 1, .table_count = 1, .result_count = 1,
                                      .inputs = TEST_KEEP(&x), .tables = TEST_KEEP(&table),
                                      .results = TEST_KEEP(&result), .where = "x % 2"));
}

static int32_t *element(const samefold_array *array, int64_t index)
{
    return (int32_t *)((char *)array->data + array->offset) +
           index * (array->strides ? array->strides[0] : 1);
}

static void a_masked_map_keeps_what_it_skips(void **state)
{
    (void)state;
    enum { COUNT = 10007, ENTRIES = 100 };
    const samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(COUNT));
    const samefold_array *table =
        TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(ENTRIES), .name = "t");
    const samefold_array *strided =
        TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(COUNT), .strides = (int64_t[]){-2});
    for (int i = 0; i < ENTRIES; i++)
        *element(table, i) = 1000 * i;
    for (int i = 0; i < COUNT; i++)
        *element(x, i) = i * 7 % ENTRIES;
    const samefold_array *expected = test_copy(strided);
    const samefold_array *expected_in_place = test_copy(x);
    for (int i = 1; i < COUNT; i += 2)
        *element(expected, i) = *element(expected_in_place, i) = 1000 * *element(x, i) + i;

    start_meter();
    for (int64_t limit = 0; limit <= 9000; limit += 9000) {
        check_bound(lookup(x, table, strided), lookup(x, table, expected), limit);
        const samefold_array *both = test_copy(x);
        assert_ok(samefold_compute(test_context(), lookup(both, table, both), NULL));
        assert_same_bits(both, expected_in_place);
    }

    *element(x, COUNT - 1) = ENTRIES + 1;
    assert_refused(samefold_compute(test_context(), lookup(x, table, strided), NULL),
                   SAMEFOLD_ERROR_DATA, "\"t\"");
    set_staging(300, true);
    assert_refused(samefold_compute(test_context(), lookup(x, table, strided), NULL),
                   SAMEFOLD_ERROR_UNSUPPORTED, "need 400 bytes where the staging limit is 300");
}

static void partials_stream_too(void **state)
{
    (void)state;
    const samefold_problem *problem =
        test_case_problem(test_parse_case("sum,argmax f32 60x900 axes=0"));
    const samefold_problem *expected = test_expected(problem);
    const int64_t bounds[] = {0, 13, 60};
    start_meter();
    set_staging(20000, true);
    samefold_partial partials[2];
    for (int i = 0; i < 2; i++) {
        samefold_partial *partial = sample_partial();
        assert_ok(samefold_partial_compute(test_context(), problem,
                                           SAMEFOLD_BLOCK(.range = &bounds[i]), NULL, partial));
        partials[i] = *partial;
    }
    assert_ok(samefold_partial_finish(test_context(), problem, partials, 2, NULL));
    test_check_outputs(problem, expected);
    assert_in_range(meter.peak, 1, 20000);
}

typedef struct progress {
    uint64_t calls, done, total;
} progress;

static void note_progress(void *data, uint64_t done, uint64_t total)
{
    progress *seen = data;
    *seen = (progress){seen->calls + (done > seen->done), done, total};
}

static void destroy_plan(void *plan)
{
    samefold_plan_destroy(plan);
}

static void an_array_past_the_largest_buffer_streams_unasked(void **state)
{
    (void)state;
    const samefold_problem *problem =
        test_case_problem(test_parse_case("sum,argmax f32 700x50 axes=1"));
    start_meter();
    sf_capabilities small = test_context()->capabilities;
    small.largest_buffer = 30000;
    sf_context_set_capabilities(test_context(), &small);

    const samefold_problem *expected = test_expected(problem);
    samefold_plan *plan;
    assert_ok(samefold_plan_create(test_context(), problem, 0, &plan));
    test_defer(destroy_plan, plan);
    progress seen = {0};
    assert_ok(
        samefold_plan_run(plan, SAMEFOLD_RUN(.progress = note_progress, .progress_data = &seen)));
    test_check_outputs(problem, expected);
    assert_true(seen.total >= 700 * 50 * 4 / 30000);
    assert_int_equal(seen.calls, seen.total);
    assert_int_equal(seen.done, seen.total);
}

static int polls;

static int is_third_poll(void)
{
    return ++polls == 3;
}

static void destroy_context(void *context)
{
    samefold_context_destroy(context);
}

static void an_interrupt_stops_only_its_own_call(void **state)
{
    (void)state;
    const samefold_problem *problem = test_case_problem(test_parse_case("sum f32 20000"));
    const samefold_problem *expected = test_expected(problem);
    const samefold_context_options *options =
        SAMEFOLD_STRUCT(samefold_context_options, .device = test_device()->id,
                        .staging_limit = 10000, .interrupted = is_third_poll);
    samefold_context *context;
    assert_ok(samefold_context_create(options, &context));
    test_defer(destroy_context, context);

    polls = 0;
    assert_refused(samefold_compute(context, problem, NULL), SAMEFOLD_ERROR_INTERRUPTED,
                   "interrupted");
    assert_int_equal(polls, 3);
    assert_ok(samefold_compute(context, problem, NULL));
    test_check_outputs(problem, expected);
}

static void what_cannot_stream_says_so(void **state)
{
    (void)state;
    const samefold_problem *sum = test_case_problem(test_parse_case("sum f32 1000"));
    const samefold_array *x = sum->inputs[0];
    const samefold_problem *scan =
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SCAN, SAMEFOLD_INPUTS(x),
                         SAMEFOLD_RESULTS(
                             SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = 1, .output = x)));
    start_meter();
    set_staging(100, true);
    assert_refused(samefold_compute(test_context(), sum, NULL), SAMEFOLD_ERROR_UNSUPPORTED,
                   "only 100 are allowed");
    assert_refused(samefold_compute(test_context(), scan, NULL), SAMEFOLD_ERROR_UNSUPPORTED,
                   "cannot stream, and need 4000 bytes where the staging limit is 100");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_from_tiny_to_large_keep_the_bits),
        cmocka_unit_test(layouts_stream_or_stage_whole),
        cmocka_unit_test(random_layouts_stream),
        cmocka_unit_test(a_masked_map_keeps_what_it_skips),
        cmocka_unit_test(partials_stream_too),
        cmocka_unit_test(an_array_past_the_largest_buffer_streams_unasked),
        cmocka_unit_test(an_interrupt_stops_only_its_own_call),
        cmocka_unit_test(what_cannot_stream_says_so),
    };
    return TEST_ON_DEVICES(tests);
}
