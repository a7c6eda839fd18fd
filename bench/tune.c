/* Times cases, with any overrides of the planner's choices, and checks their bits.
 *
 *     bench/cases.py workloads | build/bench/tune
 *     build/bench/tune 'sum f32 2^28 group='{128,256,512}
 *
 * tests/language/case.h gives the syntax, and SAMEFOLD_BACKEND chooses the device. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/numbers.h"
#include "core/measure/meter.h"
#include "core/runtime/plan/plan.h"
#include "harness/session.h"

enum {
    MAX_LINES = 16000, /* Their numbers must fit in a pipe. */
    QUEUE_STRIDE = 32,
    LINES_PER_PROCESS = 3 /* Opening a device costs about as much as compiling for this many. */
};

typedef struct case_entry {
    char *line;
    char group[TEST_MAX_LINE]; /* What its name has before a slash. */
    double share;              /* Of the ceiling; 0 if it was not measured. */
} case_entry;

static case_entry entries[MAX_LINES];
static int entry_count;

static samefold_status add_line(const char *line)
{
    line += strspn(line, " \t\r\n");
    if (*line == '\0' || *line == '#')
        return SAMEFOLD_OK;
    if (entry_count == MAX_LINES)
        return SF_REFUSE("there are more than %d cases", MAX_LINES);
    entries[entry_count].line = strndup(line, strcspn(line, "\r\n"));
    return entries[entry_count++].line ? SAMEFOLD_OK : SF_OUT_OF_HOST_MEMORY();
}

static samefold_status read_lines(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        SF_TRY(add_line(argv[i]));
    char line[2048];
    while (argc == 1 && fgets(line, sizeof line, stdin))
        SF_TRY(add_line(line));
    return SAMEFOLD_OK;
}

/* Takes entries' numbers from the pipe until it is empty. The timed run reports any failure. */
static void compile_from(int queue)
{
    bench_session *session = NULL;
    if (bench_open(NULL, &session) == SAMEFOLD_OK)
        for (int i = 0; read(queue, &i, sizeof i) == sizeof i;)
            (void)bench_compile(session, entries[i].line);
    bench_close(session);
}

/* Fills the disk cache. Processes rather than threads, because the compilers hold global locks;
 * and before this process opens a device, because CUDA does not survive a fork. */
static void compile_all(void)
{
    const int64_t count = sf_min(sysconf(_SC_NPROCESSORS_ONLN), entry_count / LINES_PER_PROCESS);
    int queue[2];
    if (count < 2 || pipe(queue) != 0)
        return;
    /* Neighbouring lines often share kernels, which they would otherwise all compile at once. */
    for (int first = 0; first < QUEUE_STRIDE; first++)
        for (int i = first; i < entry_count && write(queue[1], &i, sizeof i) == sizeof i;)
            i += QUEUE_STRIDE;
    close(queue[1]);
    for (int child = 0; child < count; child++) {
        if (fork() == 0) {
            compile_from(queue[0]);
            _exit(0);
        }
    }
    close(queue[0]);
    while (wait(NULL) > 0)
        continue;
}

static void print_passes(const samefold_plan *plan)
{
    const sf_recipe *recipe = &plan->routine.recipe;
    for (int i = 0; i < recipe->pass_count; i++) {
        const sf_pass *pass = &recipe->passes[i];
        printf(" | %s %lldx%lld %s", pass->schedule, (long long)pass->group_count,
               (long long)pass->group_size, pass->summary.data ? pass->summary.data : "");
    }
    if (recipe->scratch_size)
        printf(" | scratch %.3g MiB", (double)recipe->scratch_size / (1 << 20));
}

static samefold_status run_entry(bench_session *session, case_entry *entry, bool *differs)
{
    samefold_measurement result;
    uint32_t digests[2] = {0, 0};
    SF_TRY(bench_load(session, entry->line));
    SF_TRY(bench_measure(session, NULL, NULL, &result));
    const test_case *current = &session->current;
    if (!current->unchecked) {
        SF_TRY(bench_check(session, &digests[0]));
        SF_TRY(bench_check_general(session, &digests[1]));
    }
    *differs = digests[0] != digests[1];

    const char *slash = current->name ? strchr(current->name, '/') : NULL;
    if (slash)
        memcpy(entry->group, current->name, (size_t)(slash - current->name));
    entry->share = result.ceiling_fraction;
    const char *bits = *differs ? "DIFFERS" : "same";
    printf("%9.1f us %5.1f%%%s %-4s %s", result.median_seconds * 1e6, entry->share * 100,
           result.warnings ? "!" : " ", current->unchecked ? "-" : bits, entry->line);
    print_passes(session->plan);
    printf("\n");
    return SAMEFOLD_OK;
}

/* Summarises the group that starts at `first`, and marks its entries as done. */
static void summarise(int first)
{
    static double shares[MAX_LINES];
    const char *group = entries[first].group;
    int count = 0;
    double logarithms = 0;
    for (int i = first; i < entry_count; i++) {
        if (entries[i].share > 0 && strcmp(entries[i].group, group) == 0) {
            logarithms += log(entries[i].share);
            shares[count++] = entries[i].share * 100;
            entries[i].share = 0;
        }
    }
    if (count > 1)
        printf("# %s%s%d cases: geometric mean %.1f%%, median %.1f%%, 5th percentile %.1f%%, "
               "worst %.1f%%\n",
               group, *group ? ", " : "", count, exp(logarithms / count) * 100,
               sf_quantile(shares, count, 0.5), sf_quantile(shares, count, 0.05),
               sf_quantile(shares, count, 0));
}

/* Gives the number of cases that failed or gave other bits. */
static int run_all(bench_session *session)
{
    int failures = 0;
    for (int i = 0; i < entry_count; i++) {
        bool differs = false;
        const samefold_status status = run_entry(session, &entries[i], &differs);
        if (status != SAMEFOLD_OK)
            printf("   FAILED %s | %.400s\n", entries[i].line, samefold_error_message());
        failures += differs || status != SAMEFOLD_OK;
        fflush(stdout);
    }
    for (int i = 0; i < entry_count; i++)
        if (entries[i].share > 0)
            summarise(i);
    return failures;
}

static samefold_status start(int argc, char **argv, bench_session **session)
{
    SF_TRY(read_lines(argc, argv));
    const double began = sf_seconds();
    compile_all();
    double ceiling = 0;
    SF_TRY(bench_open(NULL, session));
    SF_TRY(bench_ceiling(*session, &ceiling));
    const samefold_context *context = (*session)->context;
    printf("# %s, %s: ceiling %.1f GB/s, %.1f us per GiB; ready in %.1f s\n",
           context->description.name, context->backend->name, ceiling * 1e-9,
           1e6 * (1 << 30) / ceiling, sf_seconds() - began);
    return SAMEFOLD_OK;
}

int main(int argc, char **argv)
{
    bench_session *session = NULL;
    int failures = 1;
    if (start(argc, argv, &session) == SAMEFOLD_OK) {
        const double began = sf_seconds();
        failures = run_all(session);
        printf("# %d cases in %.1f s; %d failed or gave other bits\n", entry_count,
               sf_seconds() - began, failures);
    } else {
        fprintf(stderr, "tune: %s\n", samefold_error_message());
    }
    bench_close(session);
    for (int i = 0; i < entry_count; i++)
        free(entries[i].line);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
