/* bench --cases: a table of reductions, one to a line. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../jobs/case_list.h"
#include "../jobs/names.h"
#include "../parallel.h"
#include "../words.h"
#include "bench.h"
#include "commands.h"

/* A CPU's caches are far smaller than its inputs even so, and the table takes a quarter as long. */
enum { CPU_DIVISOR = 4 };

typedef struct table {
    samefold_context *context;
    case_list list;
    cli_job *jobs; /* One for each case. */
} table;

/* ---- Making the jobs ------------------------------------------------------------------------- */

static void shrink_for_cpu(integer_list *shape)
{
    int64_t *largest = shape->items;
    for (int axis = 1; axis < shape->length; axis++) {
        if (shape->items[axis] > *largest)
            largest = &shape->items[axis];
    }
    if (*largest >= CPU_DIVISOR)
        *largest /= CPU_DIVISOR;
}

/* As the command "reduce OP DTYPE:SHAPE --axis AXES". */
static outcome open_job(cli_job *job, const char *const fields[CASE_FIELD_COUNT], bool on_cpu)
{
    samefold_type type = SAMEFOLD_NO_TYPE;
    integer_list shape = {0};
    integer_list axes;
    TRY(parse_type_name(fields[CASE_DTYPE], &type));
    TRY(concerning("shape", parse_integers(fields[CASE_SHAPE], ',', &shape)));
    TRY(concerning("axes", parse_integers(fields[CASE_AXES], ',', &axes)));
    if (axes.length == 0)
        return REFUSE("the 'axes' cell lists no axis");
    if (on_cpu)
        shrink_for_cpu(&shape);

    char input[sizeof "c128:" + SAMEFOLD_MAX_RANK * sizeof "x-9223372036854775808"];
    char *end = input + sprintf(input, "%s:", samefold_type_name(type));
    for (int axis = 0; axis < shape.length; axis++)
        end += sprintf(end, "%s%" PRId64, axis ? "x" : "", shape.items[axis]);
    return job_open(job, &(cli_request){.computation = COMMAND_REDUCE,
                                        .subject = fields[CASE_OP],
                                        .input_count = 1,
                                        .inputs = {input},
                                        .options[OPTION_AXIS] = fields[CASE_AXES]});
}

static outcome open_jobs(table *self, bool on_cpu)
{
    self->jobs = calloc(self->list.count, sizeof *self->jobs);
    if (!self->jobs)
        return OUT_OF_MEMORY();
    for (size_t i = 0; i < self->list.count; i++) {
        const listed_case *listed = &self->list.cases[i];
        TRY(at_line(listed->line, open_job(&self->jobs[i], listed->fields, on_cpu)));
    }
    return DONE;
}

/* ---- Running them ---------------------------------------------------------------------------- */

/* Leaves the kernels of one schedule of one row in the context's cache. Compiling takes far longer
 * than timing does. Any failure will come again, in its turn. */
static void compile_ahead(void *user, size_t task)
{
    const table *self = user;
    samefold_problem problem = self->jobs[task / 2].problem;
    if (task % 2 == 1)
        problem.flags |= SAMEFOLD_GENERAL_SCHEDULE;
    samefold_plan *plan = NULL;
    samefold_plan_create(self->context, &problem, SAMEFOLD_CALLER_SCRATCH, &plan);
    samefold_plan_destroy(plan);
}

/* A case that fails does not stop the others, but there is then no summary. */
static outcome time_rows(const table *self, const cli_bench *bench)
{
    double log_sum = 0;
    double worst = INFINITY;
    const char *worst_name = "";
    size_t failures = 0;
    for (size_t i = 0; i < self->list.count; i++) {
        const char *name = self->list.cases[i].fields[CASE_NAME];
        double fraction = 0;
        if (bench_job(bench, &self->jobs[i], name, &fraction) != DONE) {
            fprintf(stderr, "samefold: %s: %s\n", name, failure_message());
            failures++;
        }
        job_close(&self->jobs[i]);
        log_sum += log(fraction);
        if (fraction < worst) {
            worst = fraction;
            worst_name = name;
        }
    }
    if (failures > 0)
        return FAIL("%zu of %zu cases failed", failures, self->list.count);
    fprintf(bench->json ? stderr : stdout,
            "geometric mean: %.1f%% of the ceiling; worst: %s, %.1f%%\n",
            100 * exp(log_sum / (double)self->list.count), worst_name, 100 * worst);
    return DONE;
}

static outcome run_table(table *self, cli_bench *bench, const char *path)
{
    samefold_device_info device = {.struct_size = sizeof device};
    TRY(concerning(path, case_list_read(&self->list, path)));
    TRY_LIBRARY(samefold_context_create(NULL, &self->context));
    TRY_LIBRARY(samefold_context_describe(self->context, &device));
    TRY(concerning(path, open_jobs(self, !(device.flags & SAMEFOLD_DEVICE_GPU))));

    run_in_parallel(compile_ahead, self, 2 * self->list.count);
    bench->context = self->context;
    for (size_t i = 0; i < self->list.count; i++) {
        const int width = (int)strlen(self->list.cases[i].fields[CASE_NAME]);
        if (width > bench->name_width)
            bench->name_width = width;
    }
    TRY(bench_start(bench));
    return time_rows(self, bench);
}

outcome run_bench_cases(const cli_request *request)
{
    table self = {0};
    cli_bench bench = {.json = request->options[OPTION_JSON]};
    const outcome result = run_table(&self, &bench, request->options[OPTION_CASES]);
    for (size_t i = 0; self.jobs && i < self.list.count; i++)
        job_close(&self.jobs[i]);
    free(self.jobs);
    case_list_close(&self.list);
    samefold_meter_destroy(bench.meter);
    samefold_context_destroy(self.context);
    return result;
}
