/* bench --cases: a table of reductions, one to a line. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../parallel.h"
#include "../words.h"
#include "bench.h"
#include "commands.h"

static const char heading[] = "name\top\tdtype\tshape\taxes";
enum { NAME, OP, DTYPE, SHAPE, AXES, FIELD_COUNT };

/* A CPU's caches are far smaller than its inputs even so, and the table takes a quarter as long. */
enum { CPU_DIVISOR = 4 };

typedef struct row {
    char *name;
    cli_job *job;
} row;

typedef struct table {
    samefold_context *context;
    bool on_cpu;
    row *rows;
    size_t row_count;
} table;

/* ---- Reading the table ----------------------------------------------------------------------- */

static outcome split_fields(char *line, char *fields[FIELD_COUNT])
{
    for (int i = 0; i < FIELD_COUNT; i++) {
        fields[i] = line;
        line += strcspn(line, "\t");
        if ((*line == '\t') != (i + 1 < FIELD_COUNT))
            return REFUSE("a case needs %d fields, separated by tabs", FIELD_COUNT);
        *line++ = '\0';
    }
    return DONE;
}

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
static outcome open_job(cli_job *job, char *const fields[FIELD_COUNT], bool on_cpu)
{
    samefold_type type;
    integer_list shape = {0};
    TRY(parse_type_name(fields[DTYPE], &type));
    TRY(parse_integers(fields[SHAPE], ',', &shape));
    if (on_cpu)
        shrink_for_cpu(&shape);

    char input[sizeof "c128:" + SAMEFOLD_MAX_RANK * sizeof "x-9223372036854775808"];
    char *end = input + sprintf(input, "%s:", samefold_type_name(type));
    for (int axis = 0; axis < shape.length; axis++)
        end += sprintf(end, "%s%" PRId64, axis ? "x" : "", shape.items[axis]);
    return job_open(job, &(cli_request){.computation = COMMAND_REDUCE,
                                        .subject = fields[OP],
                                        .input_count = 1,
                                        .inputs = {input},
                                        .options[OPTION_AXIS] = fields[AXES]});
}

static outcome add_row(table *self, char *line)
{
    char *fields[FIELD_COUNT];
    TRY(split_fields(line, fields));
    row *rows = realloc(self->rows, (self->row_count + 1) * sizeof *rows);
    if (!rows)
        return OUT_OF_MEMORY();
    self->rows = rows;
    row *added = &rows[self->row_count++];
    *added = (row){.name = strdup(fields[NAME]), .job = calloc(1, sizeof(cli_job))};
    if (!added->name || !added->job)
        return OUT_OF_MEMORY();
    return open_job(added->job, fields, self->on_cpu);
}

static outcome read_rows(table *self, FILE *file)
{
    char line[1024];
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        char place[32];
        snprintf(place, sizeof place, "line %d", number);
        if (!strchr(line, '\n') && !feof(file))
            return concerning(place, REFUSE("is too long, or is not text"));
        line[strcspn(line, "\r\n")] = '\0';
        if (line[0] && line[0] != '#' && strcmp(line, heading) != 0)
            TRY(concerning(place, add_row(self, line)));
    }
    if (ferror(file))
        return outcome_of_errno("read it");
    return self->row_count > 0 ? DONE : REFUSE("lists no case");
}

static outcome read_table(table *self, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return outcome_of_errno("open it");
    const outcome result = read_rows(self, file);
    fclose(file);
    return result;
}

/* ---- Running it ------------------------------------------------------------------------------ */

/* Leaves the kernels of one schedule of one row in the context's cache. Compiling takes far longer
 * than timing does. Any failure will come again, in its turn. */
static void compile_ahead(void *user, size_t task)
{
    const table *self = user;
    samefold_problem problem = self->rows[task / 2].job->problem;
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
    for (size_t i = 0; i < self->row_count; i++) {
        const row *current = &self->rows[i];
        double fraction = 0;
        if (bench_job(bench, current->job, current->name, &fraction) != DONE) {
            fprintf(stderr, "samefold: %s: %s\n", current->name, failure_message());
            failures++;
        }
        job_close(current->job);
        log_sum += log(fraction);
        if (fraction < worst) {
            worst = fraction;
            worst_name = current->name;
        }
    }
    if (failures > 0)
        return FAIL("%zu of %zu cases failed", failures, self->row_count);
    fprintf(bench->json ? stderr : stdout,
            "geometric mean: %.1f%% of the ceiling; worst: %s, %.1f%%\n",
            100 * exp(log_sum / (double)self->row_count), worst_name, 100 * worst);
    return DONE;
}

static outcome run_table(table *self, cli_bench *bench, const char *path)
{
    samefold_device_info device = {.struct_size = sizeof device};
    TRY_LIBRARY(samefold_context_create(NULL, &self->context));
    TRY_LIBRARY(samefold_context_describe(self->context, &device));
    self->on_cpu = !(device.flags & SAMEFOLD_DEVICE_GPU);
    TRY(concerning(path, read_table(self, path)));

    run_in_parallel(compile_ahead, self, 2 * self->row_count);
    bench->context = self->context;
    for (size_t i = 0; i < self->row_count; i++) {
        const int width = (int)strlen(self->rows[i].name);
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
    for (size_t i = 0; i < self.row_count; i++) {
        if (self.rows[i].job)
            job_close(self.rows[i].job);
        free(self.rows[i].job);
        free(self.rows[i].name);
    }
    free(self.rows);
    samefold_meter_destroy(bench.meter);
    samefold_context_destroy(self.context);
    return result;
}
