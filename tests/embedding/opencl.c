/* Working inside an application's own OpenCL context, queues, buffers and events. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <time.h>
#include <unistd.h>

#include "backend_opencl/device.h"
#include "samefold_opencl.h"
#include "support/counts.h"
#include "support/errands.h"

typedef struct application {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    samefold_context *samefold;
} application;

static void release_context(void *context)
{
    clReleaseContext(context);
}

static void release_queue(void *queue)
{
    clReleaseCommandQueue(queue);
}

static void release_buffer(void *buffer)
{
    clReleaseMemObject(buffer);
}

static void release_event(void *event)
{
    clReleaseEvent(event);
}

static cl_command_queue make_queue(const application *app, cl_command_queue_properties properties)
{
    cl_command_queue queue = clCreateCommandQueue(app->context, app->device, properties, NULL);
    if (!queue)
        test_skip("the device has no such queue");
    test_defer(release_queue, queue);
    return queue;
}

static application start(cl_command_queue_properties properties)
{
    if (test_context()->backend != &sf_opencl_backend)
        test_skip("not an OpenCL device");
    application app = {.device = ((const sf_opencl_device *)test_context()->device)->id};
    app.context = clCreateContext(NULL, 1, &app.device, NULL, NULL, NULL);
    assert_non_null(app.context);
    test_defer(release_context, app.context);
    app.queue = make_queue(&app, properties);
    assert_ok(samefold_opencl_context_create(app.queue, NULL, &app.samefold));
    test_own_context(app.samefold);
    return app;
}

/* A view like `host`, in a buffer of the application's that holds `bytes`. */
static const samefold_array *make_array(const application *app, const samefold_array *host,
                                        void *bytes)
{
    samefold_array *array = TEST_KEEP(host);
    array->memory = SAMEFOLD_DEVICE;
    array->data =
        clCreateBuffer(app->context, CL_MEM_COPY_HOST_PTR, host->buffer_size, bytes, NULL);
    assert_non_null(array->data);
    test_defer(release_buffer, array->data);
    return array;
}

static void check_read(cl_command_queue queue, const test_sum *sum, const samefold_array *output,
                       cl_event after)
{
    const samefold_array *found = test_copy(sum->output);
    assert_int_equal(clEnqueueReadBuffer(queue, output->data, CL_TRUE, 0, found->buffer_size,
                                         found->data, after ? 1 : 0, after ? &after : NULL, NULL),
                     CL_SUCCESS);
    assert_same_bits(found, sum->expected);
}

static void the_applications_queue_is_the_default_stream(void **state)
{
    (void)state;
    const application app = start(0);
    samefold_device_info info = {.struct_size = sizeof info};
    assert_ok(samefold_context_describe(app.samefold, &info));
    assert_string_equal(info.id, test_device()->id);

    const test_sum sum = test_make_sum(1);
    const samefold_array *input = make_array(&app, sum.input, sum.input->data);
    const samefold_array *output = make_array(&app, sum.output, sum.output->data);
    assert_ok(
        samefold_plan_run(test_plan_in(app.samefold, test_sum_problem(input, output), 0), NULL));
    check_read(app.queue, &sum, output, NULL);
}

/* The input is written on `writer` only once a gate opens, which is after the run is enqueued on
 * the default stream. So a run that does not wait its turn sums zeros. */
static void check_gated_run(const application *app, cl_command_queue writer)
{
    const test_sum sum = test_make_sum(2);
    const size_t size = sum.input->buffer_size;
    const samefold_array *input = make_array(app, sum.input, test_allocate(size));
    const samefold_array *output = make_array(app, sum.output, sum.output->data);
    samefold_plan *plan = test_plan_in(app->samefold, test_sum_problem(input, output), 0);
    assert_ok(samefold_plan_run(plan, NULL));
    assert_ok(samefold_plan_wait(plan, NULL));

    cl_event gate = clCreateUserEvent(app->context, NULL);
    test_defer(release_event, gate);
    cl_event written = NULL;
    assert_int_equal(clEnqueueWriteBuffer(writer, input->data, CL_FALSE, 0, size, sum.input->data,
                                          1, &gate, &written),
                     CL_SUCCESS);
    test_defer(release_event, written);
    clFlush(writer);

    void *done = NULL;
    const samefold_status status = samefold_plan_run(
        plan, SAMEFOLD_RUN(.wait_count = writer != app->queue,
                           .wait_events = (void *const[]){written}, .done_event = &done));
    /* Time for a run that wrongly went ahead to finish. A right one passes however long it is. */
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    assert_ok(status);
    test_defer(release_event, done);
    check_read(writer, &sum, output, done);
}

static void events_go_in_and_out(void **state)
{
    (void)state;
    const application app = start(0);
    check_gated_run(&app, make_queue(&app, 0));
}

static void an_out_of_order_queue_keeps_the_order(void **state)
{
    (void)state;
    const application app = start(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    check_gated_run(&app, app.queue);

    const test_sum sum = test_make_sum(3);
    assert_ok(samefold_reduce(app.samefold, SAMEFOLD_SUM, sum.input, 1, sum.output));
    assert_same_bits(sum.output, sum.expected);
}

/* A call that waited for the gate would never return, so the alarm ends the program. */
static void planning_and_other_queues_wait_for_no_default_work(void **state)
{
    (void)state;
    const application app = start(0);
    cl_command_queue other = make_queue(&app, 0);
    samefold_context *narrow = NULL;
    assert_ok(
        samefold_opencl_context_create(app.queue, TEST_OPTIONS(.staging_limit = 4096), &narrow));
    test_own_context(narrow);
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(2000));
    const samefold_array *y =
        TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(2000), TEST_STRIDES(2));
    const samefold_problem *streamed =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.output = y)));

    cl_event gate = clCreateUserEvent(app.context, NULL);
    test_defer(release_event, gate);
    assert_int_equal(clEnqueueBarrierWithWaitList(app.queue, 1, &gate, NULL), CL_SUCCESS);
    alarm(300);
    const samefold_status planned = test_plan_keys(app.samefold);
    const samefold_status computed = samefold_compute(narrow, streamed, other);
    alarm(0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    assert_int_equal(clFinish(app.queue), CL_SUCCESS);
    assert_ok(planned);
    assert_ok(computed);
    assert_true(test_get_float(y, 1999) == test_get_float(x, 1999));
}

/* The first round builds the kernels. Likewise, a call that waited would meet the alarm. */
static void new_sizes_and_evictions_wait_for_no_queue_that_is_held(void **state)
{
    (void)state;
    for (int out_of_order = 0; out_of_order < 2; out_of_order++) {
        const application app = start(out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
        const test_counts *counts = test_make_counts(app.samefold, TEST_MANY_SIZES);
        const int64_t longest = TEST_LONG_COUNT - TEST_MANY_SIZES;
        assert_ok(test_enqueue_many(counts, TEST_LONG_COUNT, NULL));
        assert_int_equal(clFinish(app.queue), CL_SUCCESS);

        cl_event gate = clCreateUserEvent(app.context, NULL);
        test_defer(release_event, gate);
        assert_int_equal(clEnqueueBarrierWithWaitList(app.queue, 1, &gate, NULL), CL_SUCCESS);
        alarm(300);
        const samefold_status status = test_enqueue_many(counts, longest, NULL);
        alarm(0);
        clSetUserEventStatus(gate, CL_COMPLETE);
        assert_ok(status);
        assert_ok(samefold_wait(app.samefold, NULL));
        for (int call = 0; call < TEST_MANY_SIZES; call++)
            test_check_count(counts, call, longest - call);
    }
}

static void a_missing_or_foreign_queue_is_refused(void **state)
{
    (void)state;
    const application app = start(0);
    samefold_context *context;
    assert_refused(samefold_opencl_context_create(NULL, NULL, &context), SAMEFOLD_ERROR_ARGUMENT,
                   "queue is NULL");

    const test_sum sum = test_make_sum(1);
    const samefold_problem *problem =
        test_sum_problem(test_upload(sum.input), test_upload(sum.output));
    assert_refused(samefold_compute(test_context(), problem, app.queue), SAMEFOLD_ERROR_ARGUMENT,
                   "not this context's");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_applications_queue_is_the_default_stream),
        cmocka_unit_test(events_go_in_and_out),
        cmocka_unit_test(an_out_of_order_queue_keeps_the_order),
        cmocka_unit_test(planning_and_other_queues_wait_for_no_default_work),
        cmocka_unit_test(new_sizes_and_evictions_wait_for_no_queue_that_is_held),
        cmocka_unit_test(a_missing_or_foreign_queue_is_refused),
    };
    return TEST_ON_DEVICES(tests);
}
