/* Working beside an application's own CUDA contexts, events and graphs; and NVRTC on its own. */
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#include "backend_cuda/device.h"
#include "reference/reference.h"
#include "samefold_cuda.h"
#include "support/counts.h"
#include "support/errands.h"

/* What an application calls and the library does not. Loaded, so that this starts with no driver.
 */
#define APPLICATION_FUNCTIONS(X)                                                                   \
    X(cuCtxCreate)                                                                                 \
    X(cuCtxDestroy)                                                                                \
    X(cuGraphDestroy)                                                                              \
    X(cuGraphExecDestroy)                                                                          \
    X(cuGraphInstantiateWithFlags)                                                                 \
    X(cuGraphLaunch)                                                                               \
    X(cuLaunchHostFunc)                                                                            \
    X(cuStreamBeginCapture)                                                                        \
    X(cuStreamEndCapture)

typedef struct application_api {
    APPLICATION_FUNCTIONS(SF_FUNCTION_FIELD)
} application_api;

static application_api app;

#define assert_cuda(call) assert_ok(sf_cuda_check(call, #call))

static const sf_cuda_device *start(void)
{
    if (test_context()->backend != &sf_cuda_backend)
        test_skip("not a CUDA device");
#define SYMBOL(function) SF_FUNCTION_SYMBOL(application_api, function)
    static const sf_symbol symbols[] = {APPLICATION_FUNCTIONS(SYMBOL)};
    assert_ok(sf_library_load("libcuda.so.1", symbols, SF_LENGTH(symbols), &app));
    return test_context()->device;
}

static CUcontext current_context(void)
{
    CUcontext current = NULL;
    assert_cuda(sf_cuda.cuCtxGetCurrent(&current));
    return current;
}

static void destroy_context(void *context)
{
    app.cuCtxDestroy(context);
}

static void pop_context(void *unused)
{
    (void)unused;
    CUcontext popped;
    sf_cuda.cuCtxPopCurrent(&popped);
}

/* It is also made current. */
static CUcontext make_context(CUdevice device)
{
    CUcontext context = NULL;
#if CUDA_VERSION >= 13000
    assert_cuda(app.cuCtxCreate(&context, NULL, 0, device));
#else
    assert_cuda(app.cuCtxCreate(&context, 0, device));
#endif
    test_defer(destroy_context, context);
    return context;
}

static void check_host_sum(samefold_context *context)
{
    const test_sum sum = test_make_sum(1);
    assert_ok(samefold_reduce(context, SAMEFOLD_SUM, sum.input, 1, sum.output));
    assert_same_bits(sum.output, sum.expected);
}

static void use_a_new_context(void)
{
    const size_t mark = test_mark();
    samefold_context *context = test_open(TEST_OPTIONS(.device = test_device()->id));
    check_host_sum(context);
    void *buffer;
    assert_refused(samefold_allocate(context, test_device()->memory_size, &buffer),
                   SAMEFOLD_ERROR_MEMORY, "out of memory");
    test_release_to(mark);
}

static void the_current_context_is_left_as_it_was(void **state)
{
    (void)state;
    const sf_cuda_device *device = start();
    use_a_new_context();
    assert_null(current_context());

    CUcontext own = make_context(device->id);
    use_a_new_context();
    assert_ptr_equal(current_context(), own);
}

static void the_applications_context_can_be_adopted(void **state)
{
    (void)state;
    const sf_cuda_device *device = start();
    samefold_context *context;
    assert_refused(samefold_cuda_context_create(NULL, NULL, &context), SAMEFOLD_ERROR_ARGUMENT,
                   "no current one");

    CUcontext own = make_context(device->id);
    assert_ok(samefold_cuda_context_create(NULL, NULL, &context));
    test_own_context(context);
    assert_ptr_equal(((const sf_cuda_device *)context->device)->context, own);
    check_host_sum(context);

    pop_context(NULL);
    assert_ok(samefold_cuda_context_create(own, NULL, &context));
    check_host_sum(test_own_context(context));
    assert_null(current_context());
}

/* The run is on a second stream, and only its events tie it into the first one's capture. */
static CUgraphExec capture(samefold_plan *plan, CUstream stream)
{
    CUevent events[2];
    for (size_t i = 0; i < SF_LENGTH(events); i++)
        assert_cuda(sf_cuda.cuEventCreate(&events[i], CU_EVENT_DISABLE_TIMING));
    void *done = events[1];
    const samefold_run *run =
        SAMEFOLD_RUN(.stream = test_stream(test_context()), .wait_count = 1,
                     .wait_events = (void *const[]){events[0]}, .done_event = &done);
    CUgraph graph;
    assert_cuda(app.cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    assert_cuda(sf_cuda.cuEventRecord(events[0], stream));
    assert_ok(samefold_plan_run(plan, run));
    assert_cuda(sf_cuda.cuStreamWaitEvent(stream, events[1], 0));
    assert_cuda(app.cuStreamEndCapture(stream, &graph));

    CUgraphExec replay;
    assert_cuda(app.cuGraphInstantiateWithFlags(&replay, graph, 0));
    assert_cuda(app.cuGraphDestroy(graph));
    for (size_t i = 0; i < SF_LENGTH(events); i++)
        assert_cuda(sf_cuda.cuEventDestroy(events[i]));
    return replay;
}

static void a_graph_captures_a_run_with_its_events_and_replays_it(void **state)
{
    (void)state;
    const sf_cuda_device *device = start();
    assert_cuda(sf_cuda.cuCtxPushCurrent(device->context));
    test_defer(pop_context, NULL);
    const test_sum sum = test_make_sum(0);
    const samefold_array *input = test_upload(sum.input);
    const samefold_array *output = test_upload(sum.output);
    samefold_plan *plan = test_plan_in(test_context(), test_sum_problem(input, output), 0);
    CUstream stream = test_stream(test_context());
    CUgraphExec replay = capture(plan, stream);

    for (uint64_t salt = 1; salt <= 3; salt++) {
        ref_reduce(SAMEFOLD_SUM, test_fill(sum.input, TEST_VARIED, salt), 1, sum.expected);
        assert_ok(
            samefold_upload(test_context(), input->data, 0, sum.input->data, input->buffer_size));
        assert_cuda(app.cuGraphLaunch(replay, stream));
        assert_ok(samefold_plan_wait(plan, stream));
        test_check_sum(test_context(), &sum, output);
    }
    assert_cuda(app.cuGraphExecDestroy(replay));
}

typedef struct errands {
    void *stream;
    float totals[TEST_ERRAND_COUNT];
    bool passed;
} errands;

static void *run_errands(void *argument)
{
    errands *job = argument;
    job->passed = test_run_errands(test_device()->id, job->stream, job->totals) == SAMEFOLD_OK;
    if (!job->passed)
        print_error("on the other thread: %s\n", samefold_error_message());
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
    job->passed &= sf_cuda.cuThreadExchangeStreamCaptureMode(&mode) == CUDA_SUCCESS &&
                   mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    return NULL;
}

/* The captured stream is a blocking one, so any use of the legacy stream would show as well. */
static void a_capture_survives_every_call_on_another_thread(void **state)
{
    (void)state;
    const sf_cuda_device *device = start();
    assert_cuda(sf_cuda.cuCtxPushCurrent(device->context));
    test_defer(pop_context, NULL);
    const test_sum sum = test_make_sum(0);
    const samefold_array *output = test_upload(sum.output);
    samefold_plan *plan =
        test_plan_in(test_context(), test_sum_problem(test_upload(sum.input), output), 0);
    errands job = {.stream = test_stream(test_context())};
    CUstream stream;
    assert_cuda(sf_cuda.cuStreamCreate(&stream, CU_STREAM_DEFAULT));

    assert_cuda(app.cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    pthread_t other;
    if (pthread_create(&other, NULL, run_errands, &job) == 0)
        pthread_join(other, NULL);
    const samefold_status captured = samefold_plan_run(plan, SAMEFOLD_RUN(.stream = stream));
    CUgraph graph;
    assert_cuda(app.cuStreamEndCapture(stream, &graph));
    assert_ok(captured);
    assert_true(job.passed);
    for (int i = 0; i < TEST_ERRAND_COUNT; i++)
        assert_true(job.totals[i] == TEST_ERRAND_TOTAL);

    CUgraphExec replay;
    assert_cuda(app.cuGraphInstantiateWithFlags(&replay, graph, 0));
    assert_cuda(app.cuGraphLaunch(replay, stream));
    assert_ok(samefold_plan_wait(plan, stream));
    test_check_sum(test_context(), &sum, output);
    assert_cuda(app.cuGraphExecDestroy(replay));
    assert_cuda(app.cuGraphDestroy(graph));
    assert_cuda(sf_cuda.cuStreamDestroy(stream));
}

static sem_t gate;
static bool opened_in_time;

static void wait_at_gate(void *unused)
{
    (void)unused;
    const struct timespec deadline = {.tv_sec = time(NULL) + 10};
    opened_in_time = sem_timedwait(&gate, &deadline) == 0;
}

/* The kernels are loaded beforehand, since the driver may wait for the device to load one. */
static void planning_waits_for_none_of_the_default_streams_work(void **state)
{
    (void)state;
    const sf_cuda_device *device = start();
    assert_cuda(sf_cuda.cuCtxPushCurrent(device->context));
    test_defer(pop_context, NULL);
    assert_ok(test_plan_keys(test_context()));

    sem_init(&gate, 0, 0);
    assert_cuda(app.cuLaunchHostFunc(NULL, wait_at_gate, NULL));
    const samefold_status status = test_plan_keys(test_context());
    sem_post(&gate);
    assert_cuda(sf_cuda.cuStreamSynchronize(NULL));
    assert_ok(status);
    assert_true(opened_in_time);
}

/* Likewise, the first round loads the kernels. */
static void new_sizes_and_evictions_wait_for_no_stream_that_is_held(void **state)
{
    (void)state;
    const sf_cuda_device *device = start();
    assert_cuda(sf_cuda.cuCtxPushCurrent(device->context));
    test_defer(pop_context, NULL);
    const test_counts *counts = test_make_counts(test_context(), TEST_MANY_SIZES);
    const int64_t longest = TEST_LONG_COUNT - TEST_MANY_SIZES;
    CUstream stream = test_stream(test_context());
    assert_ok(test_enqueue_many(counts, TEST_LONG_COUNT, stream));
    assert_cuda(sf_cuda.cuStreamSynchronize(stream));

    sem_init(&gate, 0, 0);
    assert_cuda(app.cuLaunchHostFunc(stream, wait_at_gate, NULL));
    const samefold_status status = test_enqueue_many(counts, longest, stream);
    sem_post(&gate);
    assert_ok(samefold_wait(test_context(), stream));
    assert_ok(status);
    assert_true(opened_in_time);
    for (int call = 0; call < TEST_MANY_SIZES; call++)
        test_check_count(counts, call, longest - call);
}

/* The captured stream is a blocking one, so the legacy stream is out of use too. Meanwhile a third
 * stream evicts plans, and the captured one's earlier work is asked about. */
static void enqueueing_into_a_capture_is_refused_and_spoils_nothing(void **state)
{
    (void)state;
    const sf_cuda_device *device = start();
    samefold_context *context = test_context();
    assert_cuda(sf_cuda.cuCtxPushCurrent(device->context));
    test_defer(pop_context, NULL);
    const test_counts *counts = test_make_counts(context, TEST_MANY_SIZES);
    void *other = test_stream(context);
    CUstream stream;
    assert_cuda(sf_cuda.cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    assert_ok(test_enqueue_many(counts, TEST_LONG_COUNT, stream));
    assert_cuda(sf_cuda.cuStreamSynchronize(stream));

    assert_cuda(app.cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    const samefold_status refusals[] = {test_enqueue_count(counts, 0, 100, stream),
                                        test_enqueue_count(counts, 0, 100, NULL),
                                        samefold_wait(context, stream)};
    const samefold_status beside = test_enqueue_many(counts, TEST_LONG_COUNT, other);
    CUgraph graph;
    assert_cuda(app.cuStreamEndCapture(stream, &graph));
    assert_cuda(app.cuGraphDestroy(graph));
    for (size_t i = 0; i < SF_LENGTH(refusals); i++)
        assert_int_equal(refusals[i], SAMEFOLD_ERROR_UNSUPPORTED);
    assert_ok(beside);
    assert_ok(samefold_wait(context, other));
    assert_ok(test_enqueue_count(counts, 0, 100, stream));
    assert_ok(samefold_wait(context, stream));
    test_check_count(counts, 0, 100);
    assert_cuda(sf_cuda.cuStreamDestroy(stream));
}

static bool enqueue_on_own_stream(void *shared, int number)
{
    const test_counts *counts = shared;
    for (int i = 0; i < 50; i++)
        if (test_enqueue_lookup(counts, number, TEST_LONG_COUNT, 1, CU_STREAM_PER_THREAD) !=
            SAMEFOLD_OK)
            return false;
    return samefold_wait(counts->context, CU_STREAM_PER_THREAD) == SAMEFOLD_OK;
}

static bool sees_no_error(void *context, int number)
{
    (void)number;
    return samefold_wait(context, CU_STREAM_PER_THREAD) == SAMEFOLD_OK;
}

static void each_threads_default_stream_has_its_own_scratch_and_errors(void **state)
{
    (void)state;
    enum { THREAD_COUNT = 4 };
    start();
    test_counts *counts = test_make_counts(test_context(), THREAD_COUNT);
    test_on_threads(THREAD_COUNT, enqueue_on_own_stream, counts);
    for (int call = 0; call < THREAD_COUNT; call++)
        test_check_count(counts, call, TEST_LONG_COUNT);

    assert_ok(test_enqueue_lookup(counts, 0, TEST_LONG_COUNT, 2, CU_STREAM_PER_THREAD));
    test_on_threads(1, sees_no_error, test_context());
    assert_refused(samefold_wait(test_context(), CU_STREAM_PER_THREAD), SAMEFOLD_ERROR_DATA,
                   "the index 2");
}

static void nvrtc_needs_no_device_and_gives_columns(void **state)
{
    (void)state;
    sf_text cubin = {0};
    const samefold_status status =
        sf_cuda_compile("extern \"C\" __global__ void k() {}", 90, &cubin);
    if (status == SAMEFOLD_ERROR_NO_DEVICE)
        test_skip(samefold_error_message());
    assert_ok(status);
    assert_memory_equal(cubin.data, "\177ELF", 4);
    sf_text_free(&cubin);

    const char *wrong = "__device__ int f(int x) { return\n#line 1 \"value\"\nx +\n\tx * (y);}";
    assert_refused(sf_cuda_compile(wrong, 90, &cubin), SAMEFOLD_ERROR_EXPRESSION,
                   "value:2:7: error: identifier \"y\" is undefined");
    assert_refused(sf_cuda_compile("", 11, &cubin), SAMEFOLD_ERROR_NO_DEVICE, "sm_11");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_current_context_is_left_as_it_was),
        cmocka_unit_test(the_applications_context_can_be_adopted),
        cmocka_unit_test(a_graph_captures_a_run_with_its_events_and_replays_it),
        cmocka_unit_test(a_capture_survives_every_call_on_another_thread),
        cmocka_unit_test(planning_waits_for_none_of_the_default_streams_work),
        cmocka_unit_test(new_sizes_and_evictions_wait_for_no_stream_that_is_held),
        cmocka_unit_test(enqueueing_into_a_capture_is_refused_and_spoils_nothing),
        cmocka_unit_test(each_threads_default_stream_has_its_own_scratch_and_errors),
        cmocka_unit_test(nvrtc_needs_no_device_and_gives_columns),
    };
    return TEST_ON_DEVICES(tests);
}
