/* What the library asks of its backend, and how it survives each of those calls failing. */
#include <string.h>

#include "support/fixtures.h"
#include "support/spy.h"

static samefold_status open_spied(const sf_backend *spy, const samefold_context_options *options,
                                  samefold_context **context)
{
    return sf_context_open(spy, test_context()->device_number, options, context);
}

static void running_a_plan_only_launches(void **state)
{
    (void)state;
    samefold_context *context = NULL;
    assert_ok(open_spied(spy_start(true), NULL, &context));
    test_own_context(context);
    const test_sum sum = test_make_sum(1);
    const samefold_array *output = test_upload_to(context, sum.output);
    const samefold_problem *problem = test_sum_problem(test_upload_to(context, sum.input), output);
    samefold_plan *plan = test_plan_in(context, problem, 0);
    samefold_plan_info info = {.struct_size = sizeof info};
    assert_ok(samefold_plan_describe(plan, &info));
    assert_true(info.scratch_size > 0);

    spy_count_afresh();
    assert_ok(samefold_plan_run(plan, NULL));
    assert_ok(samefold_plan_run(plan, SAMEFOLD_RUN(.outputs = &output)));
    for (spy_call call = 0; call < SPY_CALL_KINDS; call++)
        assert_int_equal(spy_count(call), call == SPY_LAUNCH ? 2 * info.launch_count : 0);
    test_check_sum(context, &sum, output);

    /* A repeated one-call function adds only its wait. */
    assert_ok(samefold_compute(context, problem, NULL));
    spy_count_afresh();
    assert_ok(samefold_compute(context, problem, NULL));
    for (spy_call call = 0; call < SPY_CALL_KINDS; call++)
        assert_int_equal(spy_count(call),
                         call == SPY_LAUNCH ? info.launch_count : call == SPY_WAIT);
}

/* ---- Injected faults ------------------------------------------------------------------------- */

typedef struct scenario {
    const char *name;
    samefold_status (*run)(samefold_context *context, const test_sum *sum);
    bool wraps_host;
    uint64_t staging_limit;
} scenario;

static samefold_status in_one_call(samefold_context *context, const test_sum *sum)
{
    return samefold_reduce(context, SAMEFOLD_SUM, sum->input, 1, sum->output);
}

static samefold_status run_and_fetch(samefold_context *context, samefold_plan *plan,
                                     const test_sum *sum, void *input, void *output)
{
    SF_TRY(samefold_upload(context, input, 0, sum->input->data, sum->input->buffer_size));
    SF_TRY(samefold_upload(context, output, 0, sum->output->data, sum->output->buffer_size));
    void *done = NULL;
    const samefold_status status = samefold_plan_run(plan, SAMEFOLD_RUN(.done_event = &done));
    if (done)
        context->backend->release_event(context->device, done);
    SF_TRY(samefold_plan_wait(plan, NULL));
    SF_TRY(status);
    return samefold_download(context, sum->output->data, output, 0, sum->output->buffer_size);
}

/* With a table, so that the plan also has an error record to make and to read. */
static samefold_status through_a_plan(samefold_context *context, const test_sum *sum)
{
    samefold_array input = *sum->input;
    samefold_array output = *sum->output;
    input.memory = output.memory = SAMEFOLD_DEVICE;
    output.data = NULL;
    samefold_plan *plan = NULL;
    samefold_status status = samefold_allocate(context, input.buffer_size, &input.data);
    if (status == SAMEFOLD_OK)
        status = samefold_allocate(context, output.buffer_size, &output.data);
    samefold_array table = input;
    table.name = "table";
    const samefold_result *result =
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = 1, .value = "table(index0)", .output = &output);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(&input), SAMEFOLD_TABLES(&table), SAMEFOLD_RESULTS(result));
    if (status == SAMEFOLD_OK)
        status = samefold_plan_create(context, problem, 0, &plan);
    if (status == SAMEFOLD_OK)
        status = run_and_fetch(context, plan, sum, input.data, output.data);
    samefold_plan_destroy(plan);
    samefold_free(context, input.data);
    samefold_free(context, output.data);
    return status;
}

/* Fails one call in a fresh context. Returns false if the scenario makes too few for that. */
static bool survives(const scenario *test, const test_sum *blank, spy_call call, int nth)
{
    test_describe("%s, failing call %d of kind %d", test->name, nth, call);
    const size_t mark = test_mark();
    const test_sum sum = {blank->input, test_copy(blank->output), blank->expected};
    /* A binary that fails to load is compiled instead, which is no error, so none is kept. */
    const samefold_context_options *options =
        TEST_OPTIONS(.staging_limit = test->staging_limit,
                     .cache_directory = call == SPY_BUILD ? "" : NULL);
    samefold_context *context = NULL;
    assert_ok(open_spied(spy_start(test->wraps_host), options, &context));

    spy_fail(call, nth);
    samefold_status status = test->run(context, &sum);
    const bool failed = spy_count(call) >= nth;
    if (failed) {
        assert_refused(status, call == SPY_ALLOCATE ? SAMEFOLD_ERROR_MEMORY : SAMEFOLD_ERROR_DEVICE,
                       SPY_MESSAGE);
        memcpy(sum.output->data, blank->output->data, blank->output->buffer_size);
        status = test->run(context, &sum);
    }
    assert_ok(status);
    assert_same_bits(sum.output, sum.expected);
    samefold_context_destroy(context);
    assert_int_equal(spy_live_objects(), 0);
    test_release_to(mark);
    return failed;
}

static void fail_every_call(const scenario *test)
{
    const test_sum sum = test_make_sum(2);
    for (spy_call call = SPY_ALLOCATE; call < SPY_CALL_KINDS; call++) {
        int failures = 0;
        while (survives(test, &sum, call, failures + 1))
            failures++;
        const bool optional = call == SPY_ORDER || (call == SPY_COPY && test->wraps_host);
        assert_true(failures > 0 || optional);
    }
}

static void every_call_of_a_plan_fails_once(void **state)
{
    (void)state;
    fail_every_call(&(scenario){.name = "a plan", .run = through_a_plan});
}

static void every_call_on_copied_host_arrays_fails_once(void **state)
{
    (void)state;
    fail_every_call(&(scenario){.name = "copied", .run = in_one_call});
}

static void every_call_on_streamed_host_arrays_fails_once(void **state)
{
    (void)state;
    fail_every_call(&(scenario){.name = "streamed", .run = in_one_call, .staging_limit = 3 << 20});
}

static void every_call_on_wrapped_host_arrays_fails_once(void **state)
{
    (void)state;
    if (!test_context()->description.wraps_host)
        test_skip("the device has memory of its own");
    fail_every_call(&(scenario){.name = "wrapped", .run = in_one_call, .wraps_host = true});
}

static void a_failed_open_leaves_nothing(void **state)
{
    (void)state;
    const sf_backend *spy = spy_start(true);
    spy_fail(SPY_OPEN, 1);
    samefold_context *context = test_context();
    assert_refused(open_spied(spy, NULL, &context), SAMEFOLD_ERROR_DEVICE, SPY_MESSAGE);
    assert_null(context);
    assert_int_equal(spy_live_objects(), 0);
}

/* ---- Real ones ------------------------------------------------------------------------------- */

static void the_device_runs_out_of_memory_and_goes_on(void **state)
{
    (void)state;
    samefold_context *context = test_context();
    const uint64_t too_much = 2 * test_device()->memory_size;
    void *buffer = &buffer;
    assert_refused(samefold_allocate(context, UINT64_MAX, &buffer), SAMEFOLD_ERROR_MEMORY,
                   "out of memory");
    assert_null(buffer);
    /* Past the core's own check, so that the driver refuses: at once, or at the first use. */
    samefold_status status = context->backend->allocate(context->device, too_much, &buffer);
    if (status == SAMEFOLD_OK) {
        status = samefold_upload(context, buffer, 0, "x", 1);
        samefold_free(context, buffer);
    }
    assert_refused(status, SAMEFOLD_ERROR_MEMORY, "free some");

    const test_sum sum = test_make_sum(3);
    assert_ok(in_one_call(context, &sum));
    assert_same_bits(sum.output, sum.expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_a_plan_only_launches),
        cmocka_unit_test(every_call_of_a_plan_fails_once),
        cmocka_unit_test(every_call_on_copied_host_arrays_fails_once),
        cmocka_unit_test(every_call_on_streamed_host_arrays_fails_once),
        cmocka_unit_test(every_call_on_wrapped_host_arrays_fails_once),
        cmocka_unit_test(a_failed_open_leaves_nothing),
        cmocka_unit_test(the_device_runs_out_of_memory_and_goes_on),
    };
    return TEST_ON_DEVICES(tests);
}
