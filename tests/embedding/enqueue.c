/* samefold_enqueue() and samefold_wait(): results, data errors, bounds and failures. */
#include "core/base/clock.h"
#include "core/runtime/enqueue/backlog.h"
#include "core/runtime/enqueue/backlogs.h"
#include "core/runtime/kernel_cache.h"
#include "support/counts.h"
#include "support/spy.h"

static samefold_context *open_spied(void)
{
    samefold_context *context = NULL;
    assert_ok(sf_context_open(spy_start(true), test_context()->device_number, NULL, &context));
    return context;
}

static samefold_context *own_spied(void)
{
    return test_own_context(open_spied());
}

/* ---- Results --------------------------------------------------------------------------------- */

static void every_kind_gives_the_references_bits(void **state)
{
    (void)state;
    static const char *const cases[] = {"sum f32 6x50 axes=1", "sum f32 2000000",
                                        "sum f32 20011 bins=200", "sum f32 0x3 axes=1"};
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        test_describe("%s", cases[i]);
        const samefold_problem *problem = test_case_problem(test_parse_case(cases[i]));
        const samefold_problem *expected = test_expected(problem);
        const samefold_problem *uploaded = test_upload_problem(problem);
        assert_ok(samefold_enqueue(test_context(), uploaded, NULL));
        assert_ok(samefold_wait(test_context(), NULL));
        test_download(problem->results[0]->output, uploaded->results[0]->output);
        test_check_outputs(problem, expected);
    }
}

static void a_cached_plan_takes_each_calls_scalars_and_arrays(void **state)
{
    (void)state;
    const samefold_array *sum = TEST_ARRAY(.type = SAMEFOLD_I32);
    const samefold_array *outputs[] = {test_upload(sum), test_upload(sum)};
    for (int i = 0; i < 2; i++) {
        const samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(2));
        const samefold_array *input = test_upload(TEST_SET(test_copy(x), i, 10));
        const samefold_array *factor = test_scalar("factor", SAMEFOLD_I32, 2 + i);
        const samefold_result *result =
            SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = 1, .value = "factor * x",
                            .output = outputs[i]);
        assert_ok(
            samefold_enqueue(test_context(),
                             SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(input), SAMEFOLD_SCALARS(factor),
                                              SAMEFOLD_RESULTS(result)),
                             NULL));
    }
    test_download(sum, outputs[0]);
    assert_elements(sum, 20);
    test_download(sum, outputs[1]);
    assert_elements(sum, 33);
}

static void bad_calls_are_refused_by_name(void **state)
{
    (void)state;
    samefold_context *context = test_context();
    const samefold_status refused = SAMEFOLD_ERROR_ARGUMENT;
    const samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(5));
    const samefold_array *sum = TEST_ARRAY(.type = SAMEFOLD_F32);
    assert_refused(samefold_enqueue(context, test_sum_problem(x, test_upload(sum)), NULL), refused,
                   "input 0 is in host memory");
    assert_refused(samefold_enqueue(context, test_sum_problem(test_upload(x), sum), NULL), refused,
                   "output 0 is in host memory");
    const samefold_array *absent = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .memory = SAMEFOLD_DEVICE);
    assert_refused(samefold_enqueue(context, test_sum_problem(test_upload(x), absent), NULL),
                   refused, "the data of output 0 is NULL");
    assert_refused(samefold_enqueue(context, NULL, NULL), refused, "NULL");
    assert_refused(samefold_enqueue(NULL, NULL, NULL), refused, "context is NULL");
    assert_refused(samefold_wait(NULL, NULL), refused, "context is NULL");
}

static void a_hit_only_launches_and_marks(void **state)
{
    (void)state;
    samefold_context *context = own_spied();
    const test_counts *counts = test_make_counts(context, 1);
    assert_ok(test_enqueue_lookup(counts, 0, TEST_LONG_COUNT, 1, NULL));
    const int launches = spy_count(SPY_LAUNCH);
    const sf_kernel_counts before = sf_kernel_cache_counts(context->kernels);
    spy_count_afresh();
    assert_ok(test_enqueue_lookup(counts, 0, TEST_LONG_COUNT, 1, NULL));
    /* The other two calls identify the stream and mark the end of the work. */
    for (spy_call call = 0; call < SPY_CALL_KINDS; call++)
        assert_int_equal(spy_count(call), call == SPY_LAUNCH ? launches : 2 * (call == SPY_ORDER));
    assert_int_equal(sf_kernel_cache_counts(context->kernels).from_memory, before.from_memory);
    assert_ok(samefold_wait(context, NULL));
}

/* ---- Threads --------------------------------------------------------------------------------- */

enum { THREAD_COUNT = 4, CALLS = 20 };

typedef struct contest {
    const test_counts *counts;
    void *streams[THREAD_COUNT];
    bool same_size;
} contest;

static int64_t length_of(const contest *shared, int call)
{
    return TEST_LONG_COUNT - (shared->same_size ? 0 : 16 * call);
}

/* Each call counts from a start of its own, so sharing scratch out of turn would mix their totals.
 */
static bool enqueue_in_turn(void *argument, int number)
{
    const contest *shared = argument;
    void *stream = shared->streams[number];
    for (int call = number * CALLS; call < (number + 1) * CALLS; call++) {
        const int64_t length = length_of(shared, call);
        if ((call % 2 ? test_enqueue_lookup(shared->counts, call, length, 1, stream)
                      : test_enqueue_count(shared->counts, call, length, stream)) != SAMEFOLD_OK ||
            (call % 7 == 0 && samefold_wait(shared->counts->context, stream) != SAMEFOLD_OK))
            return false;
    }
    return samefold_wait(shared->counts->context, stream) == SAMEFOLD_OK;
}

static void threads_share_streams_and_sizes_or_have_their_own(void **state)
{
    (void)state;
    samefold_context *context = own_spied();
    for (int variant = 0; variant < 4; variant++) {
        contest shared = {.counts = test_make_counts(context, THREAD_COUNT * CALLS),
                          .same_size = variant & 1};
        for (int i = 0; i < THREAD_COUNT; i++)
            shared.streams[i] = variant & 2 ? NULL : test_stream(context);
        test_on_threads(THREAD_COUNT, enqueue_in_turn, &shared);
        for (int call = 0; call < THREAD_COUNT * CALLS; call++)
            test_check_count(shared.counts, call, length_of(&shared, call));
    }
}

/* ---- Data errors ----------------------------------------------------------------------------- */

#define BAD_INDEX(index)                                                                           \
    "the index " #index " into table 0, \"table\", of shape 2, was out of range"

static void a_stream_keeps_its_first_error_until_it_is_collected(void **state)
{
    (void)state;
    samefold_context *context = test_context();
    const test_counts *counts = test_make_counts(context, 2);
    void *other = test_stream(context);
    assert_ok(test_enqueue_lookup(counts, 0, 100, 7, NULL));
    assert_ok(test_enqueue_lookup(counts, 0, 101, 5, NULL));
    assert_ok(test_enqueue_lookup(counts, 0, 100, 1, NULL));
    assert_ok(test_enqueue_lookup(counts, 1, 100, 1, other));
    assert_ok(samefold_wait(context, other));
    assert_refused(samefold_wait(context, NULL), SAMEFOLD_ERROR_DATA, BAD_INDEX(7));
    assert_ok(samefold_wait(context, NULL));

    assert_ok(test_enqueue_lookup(counts, 0, 101, 1, NULL));
    assert_ok(samefold_wait(context, NULL));
    test_check_count(counts, 0, 101);
}

/* Lets the default stream and the library's own catch up, in a way that collects no error. */
static void let_go_until(const test_counts *counts, int most_objects)
{
    samefold_context *context = counts->context;
    void *idle = test_stream(context);
    assert_ok(context->backend->wait(context->device, NULL));
    const double deadline = sf_seconds() + 60;
    while (spy_live_objects() > most_objects + 1 && sf_seconds() < deadline)
        assert_ok(samefold_wait(context, idle));
    assert_in_range(spy_live_objects(), 0, most_objects + 1);
}

/* More plans are retired than there is room to copy the records of at once. */
static void eviction_never_waits_frees_nothing_in_flight_and_loses_no_error(void **state)
{
    (void)state;
    enum { FIRST = 1100, SIZES = 3 * SF_BACKLOG_PLAN_LIMIT, OBJECTS_IN_A_PLAN = 2 };
    samefold_context *context = own_spied();
    const test_counts *counts = test_make_counts(context, SIZES);
    for (int all_in_flight = 0; all_in_flight < 2; all_in_flight++) {
        spy_stall(true);
        spy_count_afresh();
        const int before = spy_live_objects();
        for (int i = 0; i < SIZES; i++)
            assert_ok(test_enqueue_lookup(counts, i, FIRST + i,
                                          i == 3    ? 9
                                          : i == 80 ? 4
                                                    : 1,
                                          NULL));
        assert_int_equal(spy_count(SPY_WAIT), 0);
        const int peak = spy_live_objects();
        assert_true(peak >= before + SIZES * OBJECTS_IN_A_PLAN);

        spy_stall(false);
        if (!all_in_flight)
            let_go_until(counts, peak - (SIZES - SF_BACKLOG_PLAN_LIMIT) * OBJECTS_IN_A_PLAN);
        assert_refused(samefold_wait(context, NULL), SAMEFOLD_ERROR_DATA, BAD_INDEX(9));
        assert_ok(samefold_wait(context, NULL));
        test_check_count(counts, SIZES - 1, FIRST + SIZES - 1);
    }
}

/* ---- Bounds ---------------------------------------------------------------------------------- */

static void an_outgrown_scratch_lasts_until_its_work_has_finished(void **state)
{
    (void)state;
    samefold_context *context = own_spied();
    const test_counts *counts = test_make_counts(context, 2);
    assert_ok(test_enqueue_count(counts, 0, TEST_LONG_COUNT, NULL));
    spy_stall(true);
    spy_count_afresh();
    const samefold_array *keys = test_upload_to(
        context, test_set_all(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(20011)), 0));
    const samefold_array *sums = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(200));
    samefold_problem sorted = *test_sum_problem(keys, test_upload_to(context, sums));
    sorted.kind = SAMEFOLD_KEYS;
    sorted.keys = keys;
    assert_ok(samefold_enqueue(context, &sorted, NULL));
    assert_ok(samefold_wait(context, NULL));
    const int held = spy_live_objects();
    spy_stall(false);
    assert_ok(samefold_wait(context, NULL));
    assert_int_equal(spy_live_objects(), held - 2); /* The buffer, and its event. */
    test_check_count(counts, 0, TEST_LONG_COUNT);
}

static void only_so_many_streams_are_remembered_but_errors_remain(void **state)
{
    (void)state;
    samefold_context *context = own_spied();
    const test_counts *counts = test_make_counts(context, 1);
    void *streams[SF_BACKLOG_LIMIT + 8];
    for (size_t i = 0; i < SF_LENGTH(streams); i++)
        streams[i] = test_stream(context);
    assert_ok(test_enqueue_lookup(counts, 0, 100, 6, NULL));
    assert_ok(context->backend->wait(context->device, NULL));
    int full = 0;
    for (size_t i = 0; i < SF_LENGTH(streams); i++) {
        assert_ok(test_enqueue_count(counts, 0, 100, streams[i]));
        assert_ok(samefold_wait(context, streams[i]));
        if (i + 2 == SF_BACKLOG_LIMIT)
            full = spy_live_objects();
    }
    /* A plan with no error record has taken the place of the default stream's. */
    let_go_until(counts, full - 1);
    assert_refused(samefold_wait(context, NULL), SAMEFOLD_ERROR_DATA, BAD_INDEX(6));
}

static void running_out_of_memory_frees_only_scratch_that_is_idle(void **state)
{
    (void)state;
    samefold_context *context = own_spied();
    const test_counts *counts = test_make_counts(context, 2);
    void *other = test_stream(context);
    assert_ok(test_enqueue_count(counts, 0, TEST_LONG_COUNT, NULL));
    assert_ok(samefold_wait(context, NULL));
    const int before = spy_live_objects();
    for (int idle = 0; idle < 2; idle++) {
        spy_stall(!idle);
        spy_fail(SPY_ALLOCATE, 1);
        assert_refused(test_enqueue_count(counts, 1, TEST_LONG_COUNT, other), SAMEFOLD_ERROR_MEMORY,
                       SPY_MESSAGE);
        assert_int_equal(spy_live_objects(), before - idle);
    }
    assert_ok(test_enqueue_count(counts, 1, TEST_LONG_COUNT, NULL));
    test_check_count(counts, 1, TEST_LONG_COUNT);
}

/* ---- Failures and the end -------------------------------------------------------------------- */

static samefold_status enqueue_and_wait(const test_counts *counts)
{
    SF_TRY(test_enqueue_lookup(counts, 0, TEST_LONG_COUNT, 1, NULL));
    return samefold_wait(counts->context, NULL);
}

static void every_call_of_the_backend_fails_once(void **state)
{
    (void)state;
    test_counts *counts = test_make_counts(test_context(), 1);
    static const spy_call calls[] = {SPY_ALLOCATE, SPY_LAUNCH, SPY_COPY, SPY_ORDER, SPY_WAIT};
    for (size_t i = 0; i < SF_LENGTH(calls); i++) {
        int nth = 0;
        for (bool failed = true; failed;) {
            test_describe("failing call %d of kind %d", ++nth, calls[i]);
            counts->context = open_spied();
            spy_fail(calls[i], nth);
            const int failure =
                calls[i] == SPY_ALLOCATE ? SAMEFOLD_ERROR_MEMORY : SAMEFOLD_ERROR_DEVICE;
            samefold_status status = enqueue_and_wait(counts);
            failed = spy_count(calls[i]) >= nth;
            if (failed) {
                assert_refused(status, (samefold_status)failure, SPY_MESSAGE);
                status = enqueue_and_wait(counts);
            }
            assert_ok(status);
            spy_fail(calls[i], 0);
            test_check_count(counts, 0, TEST_LONG_COUNT);
            samefold_context_destroy(counts->context);
            assert_int_equal(spy_live_objects(), 0);
        }
        assert_true(nth > 1);
    }
}

static void destroying_the_context_waits_even_for_a_stream_that_is_gone(void **state)
{
    (void)state;
    test_counts *counts = test_make_counts(test_context(), 1);
    samefold_context *context = counts->context = open_spied();
    void *stream = NULL;
    assert_ok(context->backend->create_stream(context->device, &stream));
    assert_ok(test_enqueue_lookup(counts, 0, TEST_LONG_COUNT, 1, stream));
    context->backend->release_stream(context->device, stream);
    spy_count_afresh();
    samefold_context_destroy(context);
    assert_int_equal(spy_count(SPY_WAIT), 1);
    assert_int_equal(spy_live_objects(), 0);
    counts->context = test_context();
    test_check_count(counts, 0, TEST_LONG_COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_gives_the_references_bits),
        cmocka_unit_test(a_cached_plan_takes_each_calls_scalars_and_arrays),
        cmocka_unit_test(bad_calls_are_refused_by_name),
        cmocka_unit_test(a_hit_only_launches_and_marks),
        cmocka_unit_test(threads_share_streams_and_sizes_or_have_their_own),
        cmocka_unit_test(a_stream_keeps_its_first_error_until_it_is_collected),
        cmocka_unit_test(eviction_never_waits_frees_nothing_in_flight_and_loses_no_error),
        cmocka_unit_test(an_outgrown_scratch_lasts_until_its_work_has_finished),
        cmocka_unit_test(only_so_many_streams_are_remembered_but_errors_remain),
        cmocka_unit_test(running_out_of_memory_frees_only_scratch_that_is_idle),
        cmocka_unit_test(every_call_of_the_backend_fails_once),
        cmocka_unit_test(destroying_the_context_waits_even_for_a_stream_that_is_gone),
    };
    return TEST_ON_DEVICES(tests);
}
