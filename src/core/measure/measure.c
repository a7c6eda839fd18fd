/* samefold_measure(): warm up, time, and then check that the runs were real. */
#include <stdio.h>
#include <stdlib.h>

#include "core/base/clock.h"
#include "core/base/numbers.h"
#include "core/base/structs.h"
#include "core/host/floats.h"
#include "core/measure/guards.h"
#include "core/reader/reader.h"
#include "core/runtime/plan/plan.h"

enum { DEFAULT_RUNS = 30, MAX_RUNS = 1 << 20, MAX_ARRAYS = 64 };
#define DEFAULT_SECONDS 0.25
/* A read much longer than the ceiling's own spreads a launch's cost thinner, and gains about 2%. */
#define CEILING_MARGIN 1.05

/* An element that a run writes can equal one of these, but not both. */
static const uint8_t poisons[] = {0xa5, 0x5a};

typedef struct measuring_job {
    const samefold_meter *meter;
    samefold_workload workload;
    const sf_floats *callers_floats;
    uint64_t bytes;
    int guard_count;
    sf_guard guards[2 * MAX_ARRAYS];
} measuring_job;

/* ---- What the work reads and writes ---------------------------------------------------------- */

static void add_guard(measuring_job *job, const sf_guard *guard)
{
    if (guard->layout.begin < guard->layout.end)
        job->guards[job->guard_count++] = *guard;
}

static bool is_also_read(const sf_problem *problem, const sf_place *output)
{
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *operand = &problem->operands[i];
        if (operand->role == SF_INPUT && operand->place.data == output->data &&
            operand->place.offset == output->offset)
            return true;
    }
    return false;
}

static samefold_status declare_plan(measuring_job *job)
{
    const samefold_workload *workload = &job->workload;
    if (workload->input_count || workload->output_count || workload->in_place_count)
        return SF_REFUSE("a workload with a plan lists no arrays: the plan has its own");
    if (workload->plan->context != job->meter->context)
        return SF_REFUSE("the plan and the meter belong to different contexts");

    const sf_problem *problem = &workload->plan->problem;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *operand = &problem->operands[i];
        if (operand->place.memory != SAMEFOLD_DEVICE && operand->role != SF_TEMPORARY)
            return SF_REFUSE("%s is on the host, so its copies would be timed too",
                             sf_operand_label(operand->role, operand->number).text);
        sf_guard guard = {operand->number, false, operand->layout, operand->place, NULL};
        if (operand->role == SF_COUNT) {
            add_guard(job, &guard);
        } else if (operand->role == SF_OUTPUT) {
            const sf_result *result = &problem->results[operand->number];
            guard.in_place =
                (result->flags & SAMEFOLD_ACCUMULATE) || is_also_read(problem, &operand->place);
            /* A selection and a masked map leave elements unwritten by design. */
            if (guard.in_place || sf_is_folded(result) || !sf_is_masked(problem))
                add_guard(job, &guard);
        }
    }
    uint64_t read = 0;
    uint64_t written = 0;
    sf_problem_traffic(problem, &read, &written);
    job->bytes = read + written;
    return SAMEFOLD_OK;
}

typedef enum access { READ, WRITTEN, IN_PLACE } access;

static samefold_status declare_arrays(measuring_job *job, const samefold_array *const *arrays,
                                      uint32_t count, access use)
{
    const char *role = use == READ ? "input" : use == WRITTEN ? "output" : "in-place array";
    if (count > MAX_ARRAYS)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED, "a workload has at most %d %ss", MAX_ARRAYS,
                       role);
    if (count && !arrays)
        return SF_REFUSE("the workload's list of %ss is NULL", role);

    for (int i = 0; i < (int)count; i++) {
        char what[32];
        snprintf(what, sizeof what, "%s %d", role, i);
        sf_guard guard = {.number = i, .in_place = use == IN_PLACE};
        const char *name = NULL;
        SF_TRY(sf_array_read(arrays[i], what, &guard.layout, &guard.place, &name));
        if (guard.place.memory != SAMEFOLD_DEVICE)
            return SF_REFUSE("%s is on the host, and must be on the device", what);
        if (!guard.place.data && guard.layout.begin < guard.layout.end)
            return SF_REFUSE("%s has no data", what);
        job->bytes += sf_layout_traffic(&guard.layout) * (use == IN_PLACE ? 2 : 1);
        if (use != READ)
            add_guard(job, &guard);
    }
    return SAMEFOLD_OK;
}

static samefold_status read_workload(measuring_job *job, const samefold_workload *given)
{
    samefold_workload *workload = &job->workload;
    SF_TRY(sf_struct_read(workload, sizeof *workload, SF_SIZE_THROUGH(samefold_workload, bytes),
                          given, "the workload"));
    if (workload->flags & ~(uint32_t)SAMEFOLD_WARM_CACHE)
        return SF_REFUSE("the workload has unknown flags");
    if (!workload->plan == !workload->enqueue)
        return SF_REFUSE("a workload needs either a plan or an enqueue function");
    if (!(workload->max_seconds >= 0))
        return SF_REFUSE("the workload's max_seconds is negative or NaN");
    if (workload->max_seconds == 0)
        workload->max_seconds = DEFAULT_SECONDS;
    if (workload->max_runs == 0)
        workload->max_runs = DEFAULT_RUNS;

    if (workload->plan)
        return declare_plan(job);
    if (workload->output_count == 0 && workload->in_place_count == 0)
        return SF_REFUSE("the workload lists no output or in-place array, so nothing can show "
                         "that it ran");
    SF_TRY(declare_arrays(job, workload->inputs, workload->input_count, READ));
    SF_TRY(declare_arrays(job, workload->outputs, workload->output_count, WRITTEN));
    return declare_arrays(job, workload->in_place, workload->in_place_count, IN_PLACE);
}

/* ---- Runs ------------------------------------------------------------------------------------ */

static samefold_status enqueue(void *user)
{
    const measuring_job *job = user;
    const samefold_workload *workload = &job->workload;
    void *stream = job->meter->stream;
    if (workload->plan)
        return samefold_plan_run(workload->plan, SAMEFOLD_RUN(.stream = stream));

    sf_set_message("no message");
    sf_floats_restore(job->callers_floats);
    const samefold_status status = workload->enqueue(workload->user, stream);
    (void)sf_floats_reset();
    if (status != SAMEFOLD_OK)
        return SF_FAIL(status, "the enqueue function failed: %s", samefold_error_message());
    return SAMEFOLD_OK;
}

static samefold_status finish(const measuring_job *job)
{
    const samefold_meter *meter = job->meter;
    if (job->workload.plan)
        return samefold_plan_wait(job->workload.plan, meter->stream);
    return meter->context->backend->wait(meter->context->device, meter->stream);
}

static samefold_status restore(const measuring_job *job)
{
    for (int i = 0; i < job->guard_count; i++)
        if (job->guards[i].in_place)
            SF_TRY(sf_guard_restore(job->meter, &job->guards[i]));
    return SAMEFOLD_OK;
}

static samefold_status prepare(void *user)
{
    const measuring_job *job = user;
    SF_TRY(restore(job));
    return job->workload.flags & SAMEFOLD_WARM_CACHE ? SAMEFOLD_OK : sf_meter_evict(job->meter);
}

static samefold_status warm_up(measuring_job *job, samefold_measurement *result)
{
    const samefold_context *context = job->meter->context;
    SF_TRY(context->backend->wait(context->device, NULL));
    for (int i = 0; i < job->guard_count; i++)
        SF_TRY(sf_guard_start(job->meter, &job->guards[i]));
    SF_TRY(context->backend->wait(context->device, job->meter->stream));

    const double start = sf_seconds();
    SF_TRY(enqueue(job));
    SF_TRY(finish(job));
    result->warm_up_seconds = sf_seconds() - start;
    return SAMEFOLD_OK;
}

/* One run shows how many more there is time for. */
static samefold_status time_runs(measuring_job *job, samefold_measurement *result)
{
    const sf_timed_work work = {prepare, enqueue, job};
    const double start = sf_seconds();
    double first = 0;
    SF_TRY(sf_meter_time(job->meter, &work, 1, &first));
    const double affordable = job->workload.max_seconds / (sf_seconds() - start);
    const int64_t most = sf_min(job->workload.max_runs, MAX_RUNS);
    const int64_t count = affordable < (double)most ? sf_max(1, (int64_t)affordable) : most;

    double *seconds = malloc((size_t)count * sizeof *seconds);
    if (!seconds)
        return SF_OUT_OF_HOST_MEMORY();
    seconds[0] = first;
    const samefold_status status = sf_meter_time(job->meter, &work, count - 1, seconds + 1);
    if (status == SAMEFOLD_OK) {
        result->run_count = (uint64_t)count;
        result->fastest_seconds = sf_quantile(seconds, count, 0);
        result->median_seconds = sf_quantile(seconds, count, 0.5);
        result->spread_seconds =
            sf_quantile(seconds, count, 0.75) - sf_quantile(seconds, count, 0.25);
    }
    free(seconds);
    return status;
}

/* ---- Checks ---------------------------------------------------------------------------------- */

/* Runs once over poisoned outputs, and gives an output that has kept every poison, or NULL. */
static samefold_status run_over_poison(measuring_job *job, uint8_t poison,
                                       const sf_guard **unwritten)
{
    SF_TRY(restore(job));
    for (int i = 0; i < job->guard_count; i++)
        if (!job->guards[i].in_place)
            SF_TRY(sf_guard_poison(job->meter, &job->guards[i], poison));
    SF_TRY(enqueue(job));
    SF_TRY(finish(job));

    *unwritten = NULL;
    for (int i = 0; i < job->guard_count; i++) {
        bool found = false;
        if (!job->guards[i].in_place)
            SF_TRY(sf_guard_find_poison(job->meter, &job->guards[i], poison, &found));
        if (found && !*unwritten)
            *unwritten = &job->guards[i];
    }
    return SAMEFOLD_OK;
}

/* After the timed runs, so that work which only the first run does is missed here too. */
static samefold_status check_work(measuring_job *job, samefold_measurement *result)
{
    const sf_guard *unwritten = NULL;
    SF_TRY(run_over_poison(job, poisons[0], &unwritten));
    if (unwritten)
        SF_TRY(run_over_poison(job, poisons[1], &unwritten));
    if (unwritten)
        return SF_FAIL(SAMEFOLD_ERROR_DATA,
                       "a run left elements of output %d unwritten, so its time means nothing",
                       unwritten->number);

    for (int i = 0; i < job->guard_count; i++) {
        bool changed = true;
        if (job->guards[i].in_place)
            SF_TRY(sf_guard_find_change(job->meter, &job->guards[i], &changed));
        if (!changed)
            result->warnings |= SAMEFOLD_UNCHANGED;
    }
    return SAMEFOLD_OK;
}

static void compare_with_ceiling(const measuring_job *job, samefold_measurement *result)
{
    const int64_t cache_size = job->meter->context->description.capabilities.cache_size;
    result->bytes = job->workload.bytes ? job->workload.bytes : job->bytes;
    if (result->bytes)
        result->ceiling_fraction =
            (double)result->bytes / result->median_seconds / job->meter->ceiling;
    if (result->ceiling_fraction > CEILING_MARGIN)
        result->warnings |= SAMEFOLD_ABOVE_CEILING;
    if ((job->workload.flags & SAMEFOLD_WARM_CACHE) && result->bytes <= (uint64_t)cache_size)
        result->warnings |= SAMEFOLD_FROM_CACHE;
}

static samefold_status write_result(samefold_measurement *theirs, const samefold_measurement *ours)
{
    return sf_struct_write(theirs, ours, sizeof *ours,
                           SF_SIZE_THROUGH(samefold_measurement, ceiling_fraction),
                           "the measurement");
}

static samefold_status measure(measuring_job *job, const samefold_workload *workload,
                               samefold_measurement *measurement)
{
    samefold_measurement result = {0};
    SF_TRY(write_result(measurement, &result));
    SF_TRY(read_workload(job, workload));
    if (job->workload.plan)
        result.compile_seconds = job->workload.plan->create_seconds;
    SF_TRY(warm_up(job, &result));
    SF_TRY(time_runs(job, &result));
    SF_TRY(check_work(job, &result));
    compare_with_ceiling(job, &result);
    return write_result(measurement, &result);
}

samefold_status samefold_measure(samefold_meter *meter, const samefold_workload *workload,
                                 samefold_measurement *measurement)
{
    if (!meter)
        return SF_REFUSE("the meter is NULL");
    SF_TRY(sf_context_check(meter->context));
    SF_DEFAULT_FLOATS();
    measuring_job *job = calloc(1, sizeof *job);
    if (!job)
        return SF_OUT_OF_HOST_MEMORY();
    job->meter = meter;
    job->callers_floats = &sf_callers_floats;

    const samefold_status status = measure(job, workload, measurement);
    if (status != SAMEFOLD_OK) /* Work may still be enqueued that uses the guards' memory. */
        (void)meter->context->backend->wait(meter->context->device, meter->stream);
    for (int i = 0; i < job->guard_count; i++)
        sf_guard_stop(meter, &job->guards[i]);
    free(job);
    return status;
}
