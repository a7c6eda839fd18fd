/* Each way in which a timing can lie, and its guard. The device's clock is scripted, so nothing
 * here depends on how long anything really takes. */
#include <math.h>
#include <string.h>

#include "core/base/clock.h"
#include "core/measure/meter.h"
#include "core/runtime/api/context.h"
#include "support/device.h"

enum { COUNT = 1000, SIZE = COUNT * sizeof(float), DATA_SIZE = 2 << 20, CACHE_SIZE = 1 << 16 };

/* ---- A real device with a scripted clock, which notes what it is asked ----------------------- */

static struct {
    const sf_backend *real;
    sf_backend table;
    samefold_context *context;
    samefold_meter *meter;
    double ceiling;
    const double *times; /* For the next runs; after them, each takes a second. */
    size_t time_count;
    char trace[512]; /* [ and ] are events, k a kernel, R a run, w a wait, t a reading. */
    bool in_run;
} spy;

static void note(char letter)
{
    const size_t length = strlen(spy.trace);
    if (length + 1 < sizeof spy.trace)
        spy.trace[length] = letter;
}

static samefold_status spy_describe(int number, sf_description *description)
{
    SF_TRY(spy.real->describe(number, description));
    description->capabilities.largest_buffer = DATA_SIZE;
    description->capabilities.cache_size = CACHE_SIZE;
    return SAMEFOLD_OK;
}

static samefold_status spy_launch(void *device, void *stream, const sf_program *program,
                                  const sf_launch *launch)
{
    note('k');
    return spy.real->launch(device, stream, program, launch);
}

static samefold_status spy_record(void *device, void *stream, void **event)
{
    note(spy.in_run ? ']' : '[');
    spy.in_run = !spy.in_run;
    return spy.real->record(device, stream, event);
}

static samefold_status spy_wait(void *device, void *stream)
{
    note('w');
    return spy.real->wait(device, stream);
}

static samefold_status spy_elapsed(void *device, void *start, void *end, double *seconds)
{
    note('t');
    SF_TRY(spy.real->elapsed(device, start, end, seconds));
    *seconds = 1;
    if (spy.time_count) {
        *seconds = *spy.times++;
        spy.time_count--;
    }
    return SAMEFOLD_OK;
}

#define SCRIPT(...)                                                                                \
    (spy.times = (const double[]){__VA_ARGS__},                                                    \
     spy.time_count = sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static void close_spy(void *unused)
{
    (void)unused;
    samefold_meter_destroy(spy.meter);
    samefold_context_destroy(spy.context);
}

static void open_spy(void)
{
    memset(&spy, 0, sizeof spy);
    spy.real = test_context()->backend;
    spy.table = *spy.real;
    spy.table.describe = spy_describe;
    spy.table.launch = spy_launch;
    spy.table.record = spy_record;
    spy.table.wait = spy_wait;
    spy.table.elapsed = spy_elapsed;
    test_defer(close_spy, NULL);
    assert_ok(sf_context_open(&spy.table, test_context()->device_number, NULL, &spy.context));
    assert_ok(samefold_meter_create(spy.context, &spy.meter));
    /* The meter's first run took a second, and each kernel in it read all the data. */
    spy.ceiling = DATA_SIZE * (double)strspn(strchr(spy.trace, '[') + 1, "k");
    memset(spy.trace, 0, sizeof spy.trace);
}

static void free_buffer(void *buffer)
{
    samefold_free(spy.context, buffer);
}

/* COUNT floats on the device, every byte of which is `byte`. */
static samefold_array *filled(int byte)
{
    static const int64_t shape[] = {COUNT};
    samefold_array *array = test_allocate(sizeof *array);
    *array = *SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .memory = SAMEFOLD_DEVICE, .rank = 1,
                             .shape = shape, .buffer_size = SIZE);
    assert_ok(samefold_allocate(spy.context, SIZE, &array->data));
    test_defer(free_buffer, array->data);
    assert_ok(samefold_upload(spy.context, array->data, 0, memset(test_allocate(SIZE), byte, SIZE),
                              SIZE));
    return array;
}

static const uint8_t *bytes_of(const samefold_array *array)
{
    uint8_t *host = test_allocate(SIZE);
    assert_ok(samefold_download(spy.context, host, array->data, 0, SIZE));
    return host;
}

/* ---- Work to measure: a copy, with faults to order ------------------------------------------- */

typedef struct copy_work {
    samefold_array *input;
    samefold_array *output;
    uint64_t size;
    bool only_once;
    double first_run_delay;
    int runs;
    int runs_on_fresh_data; /* Those that found the output as filled(2) made it. */
} copy_work;

static copy_work *new_work(int byte)
{
    open_spy();
    copy_work *made = test_allocate(sizeof *made);
    *made = (copy_work){.input = filled(byte), .output = filled(2), .size = SIZE};
    return made;
}

static samefold_status copy(void *user, void *stream)
{
    copy_work *work = user;
    note('R');
    const bool first = work->runs++ == 0;
    for (const double start = sf_seconds(); first && sf_seconds() - start < work->first_run_delay;)
        continue;
    if (work->size == 0 || (work->only_once && !first))
        return SAMEFOLD_OK;
    return spy.real->copy(spy.context->device, stream, work->output->data, 0, work->input->data, 0,
                          work->size);
}

static samefold_status look_then_copy(void *user, void *stream)
{
    copy_work *work = user;
    uint8_t last = 0;
    SF_TRY(spy.real->download(spy.context->device, stream, &last, work->output->data, SIZE - 1, 1));
    SF_TRY(spy.real->wait(spy.context->device, stream));
    work->runs_on_fresh_data += last == 2;
    return copy(user, stream);
}

static samefold_measurement result;

static samefold_status measure(samefold_workload *workload)
{
    if (workload->max_seconds == 0)
        workload->max_seconds = INFINITY;
    result.struct_size = sizeof result;
    return samefold_measure(spy.meter, workload, &result);
}

#define MEASURE_COPY(work, ...)                                                                    \
    measure(SAMEFOLD_WORKLOAD(.enqueue = copy, .user = (work), SAMEFOLD_INPUTS((work)->input),     \
                              SAMEFOLD_OUTPUTS((work)->output), __VA_ARGS__))

static void assert_trace_has(const char *part)
{
    if (!strstr(spy.trace, part))
        test_fail("the trace %s lacks %s", spy.trace, part);
}

/* ---- The tests ------------------------------------------------------------------------------- */

static void gives_median_spread_bytes_and_share(void **state)
{
    (void)state;
    copy_work *work = new_work(1);
    SCRIPT(9, 2, 4, 100, 3);
    assert_ok(MEASURE_COPY(work, .max_runs = 5));
    assert_int_equal(result.run_count, 5);
    assert_true(result.median_seconds == 4 && result.fastest_seconds == 2);
    assert_true(result.spread_seconds == 9 - 3);
    assert_int_equal(result.bytes, 2 * SIZE);
    assert_true(samefold_meter_ceiling(spy.meter) == spy.ceiling);
    assert_true(result.ceiling_fraction == 2.0 * SIZE / 4 / spy.ceiling);
    assert_int_equal(result.warnings, 0);

    assert_ok(MEASURE_COPY(work, .max_runs = 70, .bytes = 123));
    assert_int_equal(result.run_count, 70);
    assert_int_equal(result.bytes, 123);
    assert_ok(MEASURE_COPY(work, .max_seconds = 1e-12));
    assert_int_equal(result.run_count, 1);
}

static void reports_the_first_run_apart(void **state)
{
    (void)state;
    copy_work *work = new_work(1);
    work->first_run_delay = 0.01;
    assert_ok(MEASURE_COPY(work, .max_runs = 1));
    assert_true(result.warm_up_seconds >= work->first_run_delay);
    assert_true(result.compile_seconds == 0);
    assert_true(strchr(spy.trace, 'R') < strchr(spy.trace, '['));
}

static void reads_the_device_clock_after_a_wait(void **state)
{
    (void)state;
    copy_work *work = new_work(1);
    assert_ok(MEASURE_COPY(work, .max_runs = 3, .flags = SAMEFOLD_WARM_CACHE));
    assert_trace_has("[R]wt[R][R]wtt");
}

static void restores_arrays_in_place(void **state)
{
    (void)state;
    copy_work *work = new_work(1);
    samefold_workload *workload = SAMEFOLD_WORKLOAD(.enqueue = look_then_copy, .user = work,
                                                    SAMEFOLD_IN_PLACE(work->output), .max_runs = 4);
    assert_ok(measure(workload));
    assert_int_equal(work->runs, 1 + 4 + 1);
    assert_int_equal(work->runs_on_fresh_data, work->runs);
    assert_int_equal(result.bytes, 2 * SIZE);
    assert_int_equal(result.warnings, 0);
    assert_memory_equal(bytes_of(work->output), bytes_of(work->input), SIZE);

    /* Now that the copy is done, doing it again changes nothing. */
    assert_ok(measure(workload));
    assert_int_equal(result.warnings, SAMEFOLD_UNCHANGED);
}

static void refuses_to_time_unwritten_outputs(void **state)
{
    (void)state;
    copy_work *work = new_work(1);
    const uint64_t sizes[] = {0, SIZE - sizeof(float)};
    for (size_t i = 0; i < SF_LENGTH(sizes); i++) {
        work->size = sizes[i];
        assert_refused(MEASURE_COPY(work, .max_runs = 2), SAMEFOLD_ERROR_DATA, "output 0");
        assert_true(result.run_count == 0 && result.median_seconds == 0);
    }

    /* State that the caller did not declare makes every run but the first idle. */
    *work = (copy_work){work->input, work->output, SIZE, .only_once = true};
    assert_refused(MEASURE_COPY(work, .max_runs = 2), SAMEFOLD_ERROR_DATA, "unwritten");
}

static void accepts_results_that_look_like_poison(void **state)
{
    (void)state;
    copy_work *work = new_work(0);
    uint8_t *every_byte = test_allocate(SIZE);
    for (size_t i = 0; i < SIZE; i++)
        every_byte[i] = (uint8_t)(i / sizeof(float));
    assert_ok(samefold_upload(spy.context, work->input->data, 0, every_byte, SIZE));
    assert_ok(MEASURE_COPY(work, .max_runs = 1));
    assert_memory_equal(bytes_of(work->output), every_byte, SIZE);
}

static void poisons_only_the_elements_of_a_view(void **state)
{
    (void)state;
    copy_work *work = new_work(1);
    work->size = 0;
    work->output = SAMEFOLD_ARRAY(.type = SAMEFOLD_U16, .memory = SAMEFOLD_DEVICE,
                                  SAMEFOLD_SHAPE(3, 1, 2, 4), .strides = (int64_t[]){-50, 7, 8, 2},
                                  .data = work->output->data, .offset = 2 * 100);
    assert_refused(MEASURE_COPY(work, .max_runs = 1), SAMEFOLD_ERROR_DATA, "unwritten");
    const uint8_t *bytes = bytes_of(work->output);
    for (int i = 0; i < (int)SIZE; i++) {
        const int element = i / 2;
        const bool in_view = element < 150 && element % 50 < 16 && element % 2 == 0;
        assert_int_equal(bytes[i] != 2, in_view);
    }
}

static void tells_a_warm_cache_from_a_cold_one(void **state)
{
    (void)state;
    copy_work *work = new_work(1);
    assert_ok(MEASURE_COPY(work, .max_runs = 3));
    assert_trace_has("k[R]wtk[R]k[R]wtt");
    assert_int_equal(result.warnings, 0);

    assert_ok(MEASURE_COPY(work, .max_runs = 1, .flags = SAMEFOLD_WARM_CACHE));
    assert_int_equal(result.warnings, SAMEFOLD_FROM_CACHE);
    assert_ok(
        MEASURE_COPY(work, .max_runs = 1, .flags = SAMEFOLD_WARM_CACHE, .bytes = CACHE_SIZE + 1));
    assert_int_equal(result.warnings, 0);
}

static void flags_a_rate_above_the_ceiling(void **state)
{
    (void)state;
    copy_work *work = new_work(1);
    const double at_ceiling = 2.0 * SIZE / spy.ceiling;
    SCRIPT(at_ceiling / 1.04, at_ceiling / 1.06);
    assert_ok(MEASURE_COPY(work, .max_runs = 1));
    assert_int_equal(result.warnings, 0);
    assert_ok(MEASURE_COPY(work, .max_runs = 1));
    assert_int_equal(result.warnings, SAMEFOLD_ABOVE_CEILING);
}

/* A ceiling that skipped bytes would be too high. */
static void ceiling_reads_every_part(void **state)
{
    (void)state;
    open_spy();
    const samefold_meter *meter = spy.meter;
    const uint32_t zero = 0;
    const uint32_t needle = SF_READ_NEEDLE;
    assert_ok(samefold_upload(spy.context, meter->data, 0, test_allocate(DATA_SIZE), DATA_SIZE));
    for (int64_t at = DATA_SIZE - 4; at >= 0; at -= 4 * 12347) {
        assert_ok(samefold_upload(spy.context, meter->data, (uint64_t)at, &needle, 4));
        for (int pattern = 0; pattern < SF_READ_PATTERNS; pattern++) {
            uint32_t found = 0;
            assert_ok(samefold_upload(spy.context, meter->flag, 0, &zero, 4));
            assert_ok(sf_meter_read(meter, pattern, DATA_SIZE));
            assert_ok(spy.real->wait(spy.context->device, meter->stream));
            assert_ok(samefold_download(spy.context, &found, meter->flag, 0, 4));
            assert_int_equal(found, needle);
        }
        assert_ok(samefold_upload(spy.context, meter->data, (uint64_t)at, &zero, 4));
    }
}

static void destroy_plan(void *plan)
{
    samefold_plan_destroy(plan);
}

static samefold_plan *plan_sum(const samefold_array *input, const samefold_array *output,
                               uint32_t flags)
{
    const samefold_result *sum = SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_ALL_AXES,
                                                 .flags = flags, .output = output);
    samefold_plan *plan = NULL;
    assert_ok(samefold_plan_create(
        spy.context, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(input), SAMEFOLD_RESULTS(sum)), 0, &plan));
    test_defer(destroy_plan, plan);
    return plan;
}

static void measures_a_plan_as_one_run(void **state)
{
    (void)state;
    open_spy();
    samefold_array *input = filled(0);
    samefold_array *output = filled(0);
    output->rank = 0;
    assert_ok(samefold_upload(spy.context, input->data, 40, &(float){5}, sizeof(float)));

    float total = 0;
    assert_ok(measure(SAMEFOLD_WORKLOAD(.plan = plan_sum(input, output, 0))));
    assert_ok(samefold_download(spy.context, &total, output->data, 0, sizeof total));
    assert_true(total == 5 && result.compile_seconds > 0);
    assert_in_range(result.bytes, SIZE + sizeof total, SIZE + 32);

    assert_ok(measure(SAMEFOLD_WORKLOAD(.plan = plan_sum(input, output, SAMEFOLD_ACCUMULATE))));
    assert_ok(samefold_download(spy.context, &total, output->data, 0, sizeof total));
    assert_true(total == 10);

    const samefold_array *on_host = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = &total);
    assert_refused(measure(SAMEFOLD_WORKLOAD(.plan = plan_sum(input, on_host, 0))),
                   SAMEFOLD_ERROR_ARGUMENT, "on the host");
}

static samefold_status give_up(void *user, void *stream)
{
    (void)user;
    (void)stream;
    return SAMEFOLD_ERROR_DEVICE;
}

static void refuses_bad_workloads(void **state)
{
    (void)state;
    copy_work *work = new_work(1);
    const samefold_status wrong = SAMEFOLD_ERROR_ARGUMENT;
    assert_refused(measure(SAMEFOLD_WORKLOAD(.user = work)), wrong, "either a plan or");
    assert_refused(measure(SAMEFOLD_WORKLOAD(.enqueue = copy)), wrong, "no output");
    assert_refused(measure(SAMEFOLD_WORKLOAD(.enqueue = copy, .output_count = 1)), wrong, "NULL");
    assert_refused(MEASURE_COPY(work, .flags = 1 << 9), wrong, "flags");
    assert_refused(MEASURE_COPY(work, .max_seconds = NAN), wrong, "max_seconds");
    assert_refused(samefold_measure(spy.meter, NULL, &result), wrong, "workload");
    assert_refused(samefold_measure(NULL, NULL, &result), wrong, "meter");
    work->output->offset = sizeof(float);
    assert_refused(MEASURE_COPY(work, .max_runs = 1), wrong, "output 0");
    work->output->memory = SAMEFOLD_HOST;
    work->output->offset = 0;
    assert_refused(MEASURE_COPY(work, .max_runs = 1), wrong, "on the host");
    assert_int_equal(work->runs, 0);

    assert_refused(measure(SAMEFOLD_WORKLOAD(.enqueue = give_up, SAMEFOLD_OUTPUTS(work->input))),
                   SAMEFOLD_ERROR_DEVICE, "enqueue function");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_median_spread_bytes_and_share),
        cmocka_unit_test(reports_the_first_run_apart),
        cmocka_unit_test(reads_the_device_clock_after_a_wait),
        cmocka_unit_test(restores_arrays_in_place),
        cmocka_unit_test(refuses_to_time_unwritten_outputs),
        cmocka_unit_test(accepts_results_that_look_like_poison),
        cmocka_unit_test(poisons_only_the_elements_of_a_view),
        cmocka_unit_test(tells_a_warm_cache_from_a_cold_one),
        cmocka_unit_test(flags_a_rate_above_the_ceiling),
        cmocka_unit_test(ceiling_reads_every_part),
        cmocka_unit_test(measures_a_plan_as_one_run),
        cmocka_unit_test(refuses_bad_workloads),
    };
    return TEST_ON_DEVICES(tests);
}
