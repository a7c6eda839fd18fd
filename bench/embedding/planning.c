/* The host's time to plan a new size whose kernels exist, on the device that SAMEFOLD_BACKEND
 * names.
 *
 * It needs only the public header, so it can time any release from 0.2.0 on:
 *
 *     cc -O2 -I include bench/embedding/planning.c -L build -lsamefold -o planning
 *
 * Add -DTIME_ENQUEUE for a library that has samefold_enqueue(). */
#include <samefold.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Each turn is a new size. The first rounds compile the kernels, and only the last one counts. The
 * sizes are more than any cache of plans holds, so every round misses. */
enum { TURNS = 301, ROUNDS = 2, LARGEST = 1 << 22 };

typedef struct workload {
    const char *name;
    int64_t rows; /* Each is summed. */
    int64_t longest;
} workload;

typedef struct bench {
    samefold_context *context;
    void *input;
    void *output;
    workload work;
    samefold_plan *plan; /* Of the longest rows. */
} bench;

typedef enum action { CREATE, CREATE_WITHOUT_SCRATCH, RUN, ENQUEUE_HIT, ENQUEUE_MISS } action;

static void check(samefold_status status)
{
    if (status != SAMEFOLD_OK) {
        fprintf(stderr, "%s\n", samefold_error_message());
        exit(EXIT_FAILURE);
    }
}

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

/* Gives any plan that it makes. */
static samefold_plan *act(const bench *self, action what, int turn)
{
    const int64_t length = self->work.longest - (what == ENQUEUE_HIT ? 0 : 4 * turn);
    const samefold_array *input =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .memory = SAMEFOLD_DEVICE,
                       SAMEFOLD_SHAPE(self->work.rows, length), .data = self->input);
    const samefold_array *output =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .memory = SAMEFOLD_DEVICE,
                       SAMEFOLD_SHAPE(self->work.rows), .data = self->output);
    const samefold_result *sum =
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(1), .output = output);
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(input), SAMEFOLD_RESULTS(sum));
    samefold_plan *plan = NULL;
    if (what == CREATE || what == CREATE_WITHOUT_SCRATCH)
        check(samefold_plan_create(self->context, problem,
                                   what == CREATE ? 0 : SAMEFOLD_CALLER_SCRATCH, &plan));
    else if (what == RUN)
        check(samefold_plan_run(self->plan, SAMEFOLD_RUN(.inputs = &input)));
#ifdef TIME_ENQUEUE
    else
        check(samefold_enqueue(self->context, problem, NULL));
#endif
    return plan;
}

static int compare(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void report(const bench *self, action what, const char *label)
{
    double times[TURNS];
    for (int i = 0; i < ROUNDS * TURNS; i++) {
        const double start = microseconds();
        samefold_plan *plan = act(self, what, what == RUN ? 0 : i % TURNS);
        times[i % TURNS] = microseconds() - start;
        if (!plan)
            check(samefold_plan_wait(self->plan, NULL));
        samefold_plan_destroy(plan);
    }
    qsort(times, TURNS, sizeof *times, compare);
    printf("  %-48s %8.1f us\n", label, times[TURNS / 2]);
}

static void time_workload(bench *self)
{
    self->plan = act(self, CREATE, 0);
    samefold_plan_info info = {.struct_size = sizeof info};
    check(samefold_plan_describe(self->plan, &info));
    printf("%s (launches: %u, bytes of scratch: %llu)\n", self->work.name, info.launch_count,
           (unsigned long long)info.scratch_size);
    report(self, CREATE, "samefold_plan_create");
    report(self, CREATE_WITHOUT_SCRATCH, "samefold_plan_create, SAMEFOLD_CALLER_SCRATCH");
    report(self, RUN, "samefold_plan_run");
#ifdef TIME_ENQUEUE
    report(self, ENQUEUE_HIT, "samefold_enqueue, a cached size");
    report(self, ENQUEUE_MISS, "samefold_enqueue, a new size");
#endif
    samefold_plan_destroy(self->plan);
}

int main(void)
{
    static const workload workloads[] = {{"Sums of 2048 rows", 2048, LARGEST / 2048},
                                         {"The sum of one long row", 1, LARGEST}};
    static float zeros[LARGEST];
    bench self = {0};
    check(samefold_context_create(NULL, &self.context));
    samefold_device_info device = {.struct_size = sizeof device};
    check(samefold_context_describe(self.context, &device));
    printf("Samefold %s on %s, %s: medians of %d\n", samefold_version(), device.id, device.name,
           TURNS);
    check(samefold_allocate(self.context, sizeof zeros, &self.input));
    check(samefold_allocate(self.context, sizeof zeros, &self.output));
    check(samefold_upload(self.context, self.input, 0, zeros, sizeof zeros));
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        self.work = workloads[i];
        time_workload(&self);
    }
    samefold_free(self.context, self.input);
    samefold_free(self.context, self.output);
    samefold_context_destroy(self.context);
    return 0;
}
