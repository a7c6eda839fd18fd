/* Working beside an application's own CUDA contexts, events and graphs; and NVRTC on its own. */
#include "backend_cuda/device.h"
#include "reference/reference.h"
#include "samefold_cuda.h"
#include "support/fixtures.h"

/* What an application calls and the library does not. Loaded, so that this starts with no driver.
 */
#define APPLICATION_FUNCTIONS(X)                                                                   \
    X(cuCtxCreate)                                                                                 \
    X(cuCtxDestroy)                                                                                \
    X(cuGraphDestroy)                                                                              \
    X(cuGraphExecDestroy)                                                                          \
    X(cuGraphInstantiateWithFlags)                                                                 \
    X(cuGraphLaunch)                                                                               \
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
        cmocka_unit_test(nvrtc_needs_no_device_and_gives_columns),
    };
    return TEST_ON_DEVICES(tests);
}
