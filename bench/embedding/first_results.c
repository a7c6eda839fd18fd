/* Times the first result of common reductions of host arrays: those that the arguments number from
 * 0, in turn. It uses only calls that every release has. cold_start.py runs it with empty caches.
 */
#include <samefold.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { DOWN = SAMEFOLD_AXIS(0), ALONG = SAMEFOLD_AXIS(1), BOTH = DOWN | ALONG };

typedef struct reduction {
    samefold_op op;
    samefold_type type;
    int64_t shape[2];
    uint32_t axes;
} reduction;

static const reduction reductions[] = {
    {SAMEFOLD_SUM, SAMEFOLD_F32, {1, 1000000}, BOTH},
    {SAMEFOLD_SUM, SAMEFOLD_F32, {1000, 1000}, ALONG},
    {SAMEFOLD_SUM, SAMEFOLD_F64, {1000, 1000}, DOWN},
    {SAMEFOLD_MEAN, SAMEFOLD_F32, {10000, 64}, DOWN},
    {SAMEFOLD_MEAN, SAMEFOLD_F64, {1, 100000}, BOTH},
    {SAMEFOLD_MAX, SAMEFOLD_F32, {256, 4096}, ALONG},
    {SAMEFOLD_MIN, SAMEFOLD_F64, {500, 300}, BOTH},
    {SAMEFOLD_ARGMIN, SAMEFOLD_F32, {10000, 100}, ALONG},
    {SAMEFOLD_ARGMAX, SAMEFOLD_F64, {1000, 16}, DOWN},
    {SAMEFOLD_VAR, SAMEFOLD_F32, {2000, 500}, DOWN},
};

/* Room for any of them. Zeros take as long as other values. */
static double values[1 << 20], results[1 << 14];

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Of all threads, and of the programs that a driver has run, such as a linker. */
static double processor_seconds(void)
{
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    const struct timeval user = children.ru_utime, system = children.ru_stime;
    return (double)clock() / CLOCKS_PER_SEC + (double)(user.tv_sec + system.tv_sec) +
           1e-6 * (double)(user.tv_usec + system.tv_usec);
}

/* Prints a step's name, its seconds and its processor's seconds. */
static void finish_step(const char *name, samefold_status status)
{
    static double began, used;
    if (status != SAMEFOLD_OK) {
        fprintf(stderr, "first_results: %s\n", samefold_error_message());
        exit(EXIT_FAILURE);
    }
    const double now = seconds(), processor = processor_seconds();
    if (name)
        printf("%s\t%f\t%f\n", name, now - began, processor - used);
    began = now;
    used = processor;
}

static void reduce(samefold_context *context, const reduction *each)
{
    const bool indices = each->op == SAMEFOLD_ARGMIN || each->op == SAMEFOLD_ARGMAX;
    const samefold_array *input =
        SAMEFOLD_ARRAY(.type = each->type, .data = values, .rank = 2, .shape = each->shape);
    const samefold_array *output =
        SAMEFOLD_ARRAY(.type = indices ? SAMEFOLD_I64 : each->type, .data = results,
                       .rank = each->axes != BOTH, .shape = each->shape + (each->axes == DOWN));
    char name[64];
    snprintf(name, sizeof name, "%s %s %dx%d %s", samefold_op_name(each->op),
             samefold_type_name(each->type), (int)each->shape[0], (int)each->shape[1],
             (const char *[]){[DOWN] = "columns", [ALONG] = "rows", [BOTH] = "all"}[each->axes]);
    finish_step(name, samefold_reduce(context, each->op, input, each->axes, output));
}

int main(int argc, char **argv)
{
    samefold_context *context = NULL;
    finish_step(NULL, SAMEFOLD_OK);
    finish_step("context", samefold_context_create(NULL, &context));
    for (int i = 1; i < argc; i++) {
        const size_t number = strtoul(argv[i], NULL, 10);
        reduce(context, &reductions[number % (sizeof reductions / sizeof *reductions)]);
    }
    samefold_context_destroy(context);
    return EXIT_SUCCESS;
}
