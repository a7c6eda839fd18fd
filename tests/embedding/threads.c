/* Many threads, streams and contexts at once. CI also runs this under ThreadSanitizer. */
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>

#include "support/fixtures.h"

enum { THREADS = 4, ROUNDS = 20 };

/* What one thread sums. Each has other data, so a mix-up of scratch or arguments shows. */
typedef struct job {
    samefold_context *context;
    test_sum sum;
    const samefold_array *input; /* These two are on the device. */
    const samefold_array *output;
    const samefold_problem *problem;
    void *stream;
    samefold_plan *plan;
    void *scratch;
    uint64_t scratch_size;
} job;

static job make_job(samefold_context *context, int number)
{
    job made = {.context = context, .sum = test_make_sum((uint64_t)number)};
    made.input = test_upload_to(context, made.sum.input);
    made.output = test_upload_to(context, made.sum.output);
    made.problem = test_sum_problem(made.input, made.output);
    return made;
}

static job *make_jobs(void)
{
    job *jobs = test_allocate(THREADS * sizeof *jobs);
    for (int i = 0; i < THREADS; i++)
        jobs[i] = make_job(test_context(), i);
    return jobs;
}

static const void *element(const samefold_array *array)
{
    return (const char *)array->data + array->offset;
}

/* Checks the job's output on the device, and spoils it for the next round. */
static bool take_result(const job *self)
{
    const samefold_array *output = self->output;
    const float junk = -1;
    float found = 0;
    return samefold_download(self->context, &found, output->data, output->offset, sizeof found) ==
               SAMEFOLD_OK &&
           memcmp(&found, element(self->sum.expected), sizeof found) == 0 &&
           samefold_upload(self->context, output->data, output->offset, &junk, sizeof junk) ==
               SAMEFOLD_OK;
}

static bool compute_repeatedly(void *jobs, int number)
{
    const job *self = (const job *)jobs + number;
    for (int round = 0; round < ROUNDS * test_effort(); round++)
        if (samefold_compute(self->context, self->problem, self->stream) != SAMEFOLD_OK ||
            !take_result(self))
            return false;
    return true;
}

static void one_call_functions_on_one_stream_share_no_scratch(void **state)
{
    (void)state;
    test_on_threads(THREADS, compute_repeatedly, make_jobs());
}

static void each_thread_has_its_own_stream(void **state)
{
    (void)state;
    job *jobs = make_jobs();
    for (int i = 0; i < THREADS; i++)
        jobs[i].stream = test_stream(test_context());
    test_on_threads(THREADS, compute_repeatedly, jobs);
}

static bool reduce_host_array(const job *self, samefold_context *context)
{
    float found = -1;
    return samefold_reduce(context, SAMEFOLD_SUM, self->sum.input, 1,
                           SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = &found)) == SAMEFOLD_OK &&
           memcmp(&found, element(self->sum.expected), sizeof found) == 0;
}

static bool reduce_repeatedly(void *jobs, int number)
{
    const job *self = (const job *)jobs + number;
    for (int round = 0; round < ROUNDS; round++)
        if (!reduce_host_array(self, self->context))
            return false;
    return true;
}

static void host_arrays_share_no_staging(void **state)
{
    (void)state;
    test_on_threads(THREADS, reduce_repeatedly, make_jobs());
}

static bool run_repeatedly(void *jobs, int number)
{
    const job *self = (const job *)jobs + number;
    const samefold_run *run =
        SAMEFOLD_RUN(.stream = self->stream, .inputs = &self->input, .outputs = &self->output,
                     .scratch = self->scratch, .scratch_size = self->scratch_size);
    for (int round = 0; round < ROUNDS * test_effort(); round++)
        if (samefold_plan_run(self->plan, run) != SAMEFOLD_OK ||
            samefold_plan_wait(self->plan, self->stream) != SAMEFOLD_OK || !take_result(self))
            return false;
    return true;
}

static void runs_of_one_plan_overlap_with_their_own_scratch(void **state)
{
    (void)state;
    job *jobs = make_jobs();
    samefold_plan *plan = test_plan_in(test_context(), jobs[0].problem, SAMEFOLD_CALLER_SCRATCH);
    samefold_plan_info info = {.struct_size = sizeof info};
    assert_ok(samefold_plan_describe(plan, &info));
    for (int i = 0; i < THREADS; i++) {
        jobs[i].plan = plan;
        jobs[i].stream = test_stream(test_context());
        jobs[i].scratch = test_buffer(test_context(), info.scratch_size);
        jobs[i].scratch_size = info.scratch_size;
    }
    test_on_threads(THREADS, run_repeatedly, jobs);
}

static bool open_reduce_and_close(void *jobs, int number)
{
    samefold_context *context = NULL;
    const bool passed = samefold_context_create(TEST_OPTIONS(.device = test_device()->id),
                                                &context) == SAMEFOLD_OK &&
                        reduce_host_array((const job *)jobs + number, context);
    samefold_context_destroy(context);
    return passed;
}

static void contexts_come_and_go_on_many_threads(void **state)
{
    (void)state;
    test_on_threads(THREADS, open_reduce_and_close, make_jobs());
}

static void every_device_works_beside_this_one(void **state)
{
    (void)state;
    enum { MAX_CONTEXTS = 16 };
    job jobs[MAX_CONTEXTS] = {make_job(test_context(), 0)};
    int count = 1;
    samefold_device_info info = {.struct_size = sizeof info};
    for (uint32_t i = 0; count < MAX_CONTEXTS && samefold_device_describe(i, &info) == SAMEFOLD_OK;
         i++) {
        if (*info.problem)
            continue;
        jobs[count] = make_job(test_open(TEST_OPTIONS(.device = info.id)), count);
        count++;
    }
    test_on_threads(count, compute_repeatedly, jobs);
}

/* While `hold_compile` is set, the next compile posts the first and waits for the second. */
static atomic_bool hold_compile;
static sem_t compile_began;
static sem_t compile_may_end;

static samefold_status compile_slowly(void *device, const char *source, const char *entry,
                                      sf_text *binary, sf_program *program)
{
    if (atomic_exchange(&hold_compile, false)) {
        sem_post(&compile_began);
        sem_wait(&compile_may_end);
    }
    return test_context()->backend->compile(device, source, entry, binary, program);
}

/* If thread 0 were held up by thread 1's compile, the test would hang. */
static bool run_beside_a_compile(void *shared, int number)
{
    const job *self = shared;
    if (number == 1) {
        float largest;
        return samefold_reduce(self->context, SAMEFOLD_MAX, self->input, 1,
                               SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = &largest)) ==
               SAMEFOLD_OK;
    }
    sem_wait(&compile_began);
    const bool passed = compute_repeatedly(shared, 0);
    sem_post(&compile_may_end);
    return passed;
}

static void a_compile_stalls_no_other_threads_run(void **state)
{
    (void)state;
    sf_backend *slow = TEST_KEEP(test_context()->backend);
    slow->compile = compile_slowly;
    samefold_context *context = NULL;
    assert_ok(sf_context_open(slow, test_context()->device_number,
                              TEST_OPTIONS(.cache_directory = ""), &context));
    job warm = make_job(test_own_context(context), 0);
    assert_ok(samefold_compute(context, warm.problem, NULL));

    sem_init(&compile_began, 0, 0);
    sem_init(&compile_may_end, 0, 0);
    hold_compile = true;
    test_on_threads(2, run_beside_a_compile, &warm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_call_functions_on_one_stream_share_no_scratch),
        cmocka_unit_test(each_thread_has_its_own_stream),
        cmocka_unit_test(host_arrays_share_no_staging),
        cmocka_unit_test(runs_of_one_plan_overlap_with_their_own_scratch),
        cmocka_unit_test(contexts_come_and_go_on_many_threads),
        cmocka_unit_test(every_device_works_beside_this_one),
        cmocka_unit_test(a_compile_stalls_no_other_threads_run),
    };
    return TEST_ON_DEVICES(tests);
}
