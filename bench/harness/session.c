#include "harness/session.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/measure/meter.h"
#include "core/reader/reader.h"
#include "core/runtime/plan/plan.h"

enum { DEFAULT_RUNS = 9 };
#define SECONDS_PER_CASE 0.2

samefold_status bench_open(const char *device, bench_session **session)
{
    *session = calloc(1, sizeof **session);
    if (!*session)
        return SF_OUT_OF_HOST_MEMORY();
    return samefold_context_create(SAMEFOLD_STRUCT(samefold_context_options, .device = device),
                                   &(*session)->context);
}

static void drop_plan(bench_session *session)
{
    samefold_plan_destroy(session->plan);
    samefold_grouping_destroy(session->grouping);
    session->plan = NULL;
    session->grouping = NULL;
}

void bench_unload(bench_session *session)
{
    drop_plan(session);
    if (session->data)
        bench_data_trim(session->data, 0);
}

void bench_close(bench_session *session)
{
    if (!session)
        return;
    drop_plan(session);
    bench_data_destroy(session->data);
    samefold_meter_destroy(session->meter);
    samefold_context_destroy(session->context);
    free(session);
}

/* ---- Plans ----------------------------------------------------------------------------------- */

static samefold_status make_plan(bench_session *session)
{
    const test_case *current = &session->current;
    samefold_context *context = session->context;
    test_set_up(context, &current->setup);

    samefold_problem problem = session->problem.problem;
    if (current->prepared && problem.keys->data) {
        SF_TRY(samefold_grouping_create(context, problem.keys, current->bins, problem.order, 0,
                                        NULL, &session->grouping));
        problem.grouping = session->grouping;
        problem.keys = NULL;
    }
    SF_TRY(samefold_plan_create(context, &problem, 0, &session->plan));
    const char *schedule = current->setup.overrides.schedule;
    if (!schedule || test_uses_schedule(&session->plan->routine.recipe, schedule))
        return SAMEFOLD_OK;
    drop_plan(session);
    return SF_REFUSE("no schedule called '%s' can serve the problem", schedule);
}

static samefold_status make_general_plan(const bench_session *session, samefold_plan **plan)
{
    test_set_up(session->context, &(test_setup){0});
    samefold_problem problem = session->problem.problem;
    problem.flags |= SAMEFOLD_GENERAL_SCHEDULE;
    return samefold_plan_create(session->context, &problem, 0, plan);
}

samefold_status bench_plan(bench_session *session, samefold_plan **plan)
{
    if (!session->plan) {
        drop_plan(session);
        SF_TRY(make_plan(session));
    }
    *plan = session->plan;
    return SAMEFOLD_OK;
}

/* ---- Cases ----------------------------------------------------------------------------------- */

static samefold_status choose_case(bench_session *session, const char *line, bench_data *data)
{
    drop_plan(session);
    SF_TRY(test_case_parse(&session->current, line, TEST_FOR_BENCHMARKS));
    return bench_problem_make(&session->problem, &session->current, data);
}

samefold_status bench_compile(bench_session *session, const char *line)
{
    SF_TRY(choose_case(session, line, NULL));
    SF_TRY(make_plan(session));
    drop_plan(session);
    samefold_plan *general = NULL;
    if (!session->current.unchecked)
        SF_TRY(make_general_plan(session, &general));
    samefold_plan_destroy(general);
    return SAMEFOLD_OK;
}

samefold_status bench_load(bench_session *session, const char *line)
{
    if (!session->data)
        SF_TRY(bench_data_create(session->context, &session->data));
    bench_data_trim(session->data, session->context->description.capabilities.memory_size / 4);
    return choose_case(session, line, session->data);
}

const samefold_array *bench_input(const bench_session *session, int number)
{
    const bench_problem *problem = &session->problem;
    const int count = (int)problem->problem.input_count;
    if (number < count)
        return &problem->inputs[number];
    return number == count && problem->index.type ? &problem->index : NULL;
}

const samefold_array *bench_result(const bench_session *session, int number)
{
    return number < session->problem.output_count ? &session->problem.outputs[number] : NULL;
}

/* ---- Checks ---------------------------------------------------------------------------------- */

static samefold_status run_and_digest(bench_session *session, samefold_plan *plan, uint32_t *digest)
{
    const bench_problem *problem = &session->problem;
    const samefold_array *outputs = problem->outputs;
    for (int i = 0; i < problem->output_count; i++)
        SF_TRY(bench_scramble(session->data, outputs[i].data, (int64_t)outputs[i].buffer_size));
    SF_TRY(samefold_plan_run(plan, NULL));
    SF_TRY(samefold_plan_wait(plan, NULL));
    *digest = 0;
    for (int i = 0; i < problem->output_count; i++)
        SF_TRY(
            bench_digest(session->data, outputs[i].data, (int64_t)outputs[i].buffer_size, digest));
    return SAMEFOLD_OK;
}

samefold_status bench_check(bench_session *session, uint32_t *digest)
{
    samefold_plan *plan = NULL;
    SF_TRY(bench_plan(session, &plan));
    return run_and_digest(session, plan, digest);
}

samefold_status bench_check_general(bench_session *session, uint32_t *digest)
{
    const char *task = session->current.task;
    if (strcmp(task, session->checked_task) != 0) {
        samefold_plan *general = NULL;
        SF_TRY(make_general_plan(session, &general));
        const samefold_status status = run_and_digest(session, general, digest);
        samefold_plan_destroy(general);
        SF_TRY(status);
        memcpy(session->checked_task, task, sizeof session->checked_task);
        session->general_digest = *digest;
    }
    *digest = session->general_digest;
    return SAMEFOLD_OK;
}

/* ---- Measurements ---------------------------------------------------------------------------- */

static samefold_status start_meter(bench_session *session)
{
    return session->meter ? SAMEFOLD_OK : samefold_meter_create(session->context, &session->meter);
}

samefold_status bench_ceiling(bench_session *session, double *bytes_per_second)
{
    SF_TRY(start_meter(session));
    *bytes_per_second = samefold_meter_ceiling(session->meter);
    return SAMEFOLD_OK;
}

/* Counts keys even where a prepared grouping stands in for them. */
samefold_status bench_bytes(bench_session *session, uint64_t *bytes)
{
    const bench_problem *made = &session->problem;
    sf_problem problem;
    uint64_t written = 0;
    SF_TRY(sf_problem_read(&problem, &made->problem));
    sf_problem_traffic(&problem, bytes, &written);
    if (made->problem.count) {
        uint32_t digest = 0;
        uint64_t selected = 0;
        SF_TRY(bench_check(session, &digest));
        SF_TRY(samefold_download(session->context, &selected, made->problem.count->data, 0,
                                 sizeof selected));
        written = sizeof selected;
        for (uint32_t i = 0; i < made->problem.result_count; i++)
            written += selected * samefold_type_size(made->outputs[i].type);
    }
    *bytes += written;
    return SAMEFOLD_OK;
}

samefold_status bench_measure(bench_session *session, samefold_status (*enqueue)(void *, void *),
                              void *user, samefold_measurement *measurement)
{
    const test_case *current = &session->current;
    samefold_workload workload = {
        .struct_size = sizeof workload,
        .flags = current->warm ? SAMEFOLD_WARM_CACHE : 0,
        .enqueue = enqueue,
        .user = user,
        .max_runs = (uint32_t)(current->runs ? current->runs : DEFAULT_RUNS),
        .max_seconds = SECONDS_PER_CASE,
    };
    const samefold_array *outputs[SF_LENGTH(session->problem.outputs) + 1];
    if (enqueue) {
        workload.outputs = outputs;
        while ((outputs[workload.output_count] = bench_result(session, (int)workload.output_count)))
            workload.output_count++;
    } else {
        SF_TRY(bench_plan(session, &workload.plan));
    }
    SF_TRY(bench_bytes(session, &workload.bytes));
    SF_TRY(start_meter(session));
    *measurement = (samefold_measurement){.struct_size = sizeof *measurement};
    return samefold_measure(session->meter, &workload, measurement);
}

const int bench_read_pattern_count = SF_READ_PATTERNS;

samefold_status bench_read_rate(bench_session *session, int pattern, double *bytes_per_second)
{
    SF_TRY(start_meter(session));
    return sf_meter_read_rates(session->meter, pattern, 1, bytes_per_second);
}
