#include "contest.h"

#include <math.h>
#include <string.h>

#include "example.h"
#include "harness/data.h"

typedef struct loaded_contest {
    const bench_contest *contest;
    sf_plain_kernel kernel;
    sf_plain_kernel clear;
} loaded_contest;

static size_t size_of(const samefold_array *array)
{
    size_t size = samefold_type_size(array->type);
    for (int axis = 0; axis < array->rank; axis++)
        size *= (size_t)array->shape[axis];
    return size;
}

static samefold_status enqueue_plans(void *user, void *stream)
{
    const bench_contest *contest = ((const loaded_contest *)user)->contest;
    for (int i = 0; i < BENCH_MAX_PLANS && contest->plans[i]; i++)
        SF_TRY(samefold_plan_run(contest->plans[i], SAMEFOLD_RUN(.stream = stream)));
    return SAMEFOLD_OK;
}

static samefold_status enqueue_plain(void *user, void *stream)
{
    const loaded_contest *match = user;
    const bench_contest *contest = match->contest;
    if (contest->accumulates) {
        const samefold_array *total = contest->count ? contest->count : contest->output;
        const int64_t words = (int64_t)(size_of(total) / sizeof(uint32_t));
        SF_TRY(sf_plain_launch(&match->clear, stream, words,
                               &(sf_plain_arguments){.words = {words}, .buffers = {total->data}}));
    }
    const int64_t items = contest->items + contest->groups * match->kernel.items_per_group;
    return sf_plain_launch(&match->kernel, stream, items, &contest->arguments);
}

static void *fetch(samefold_context *context, const samefold_array *array)
{
    void *host = malloc(size_of(array));
    expect(host != NULL, "the host is out of memory");
    check(samefold_download(context, host, array->data, 0, size_of(array)));
    return host;
}

static bool agree(const samefold_array *array, const void *ours, const void *theirs)
{
    const bool single = array->type == SAMEFOLD_C64;
    if (!single && array->type != SAMEFOLD_F64 && array->type != SAMEFOLD_C128)
        return memcmp(ours, theirs, size_of(array)) == 0;

    double difference = 0;
    double norm = 0;
    for (size_t i = 0; i < size_of(array) / (single ? sizeof(float) : sizeof(double)); i++) {
        const double a = single ? ((const float *)ours)[i] : ((const double *)ours)[i];
        const double b = single ? ((const float *)theirs)[i] : ((const double *)theirs)[i];
        difference += (a - b) * (a - b);
        norm += a * a;
    }
    return sqrt(difference) < (single ? 1e-5 : 1e-13) * sqrt(norm);
}

typedef struct outcome {
    samefold_measurement time;
    void *output;
    int64_t count;
} outcome;

/* Leaves the output as it found it, for the other side. */
static outcome take_turn(samefold_meter *meter, loaded_contest *match,
                         samefold_status (*enqueue)(void *, void *))
{
    const bench_contest *contest = match->contest;
    const samefold_array *output = contest->output;
    samefold_context *context = meter->context;
    const samefold_array *const written[] = {output, contest->count};
    samefold_workload *workload = SAMEFOLD_WORKLOAD(.enqueue = enqueue, .user = match);
    if (contest->in_place) {
        workload->in_place = written;
        workload->in_place_count = 1;
    } else {
        workload->outputs = written;
        workload->output_count = contest->count ? 2 : 1;
    }

    void *before = fetch(context, output);
    outcome result = {.time = {.struct_size = sizeof result.time}};
    check(samefold_measure(meter, workload, &result.time));
    result.output = fetch(context, output);
    if (contest->count)
        check(samefold_download(context, &result.count, contest->count->data, 0, sizeof(int64_t)));
    check(samefold_upload(context, output->data, 0, before, size_of(output)));
    free(before);
    return result;
}

static void print_record(const char *peer, const char *name, const samefold_measurement *time,
                         const char *agrees)
{
    printf("{\"record\": \"time\", \"peer\": \"%s\", \"suite\": \"examples\", \"case\": \"%s\", "
           "\"median_us\": %.2f, \"spread_us\": %.2f, \"runs\": %d, \"agrees\": %s}\n",
           peer, name, time->median_seconds * 1e6, time->spread_seconds * 1e6, (int)time->run_count,
           agrees);
    fflush(stdout);
}

void bench_hold(samefold_meter *meter, const bench_contest *contest)
{
    loaded_contest match = {.contest = contest};
    int buffer_count = 0;
    while (buffer_count < SF_PLAIN_BUFFERS && contest->arguments.buffers[buffer_count])
        buffer_count++;
    const char *file = "examples/plain.cl";
    check(bench_load_kernel(&match.kernel, meter->context, file, 1, contest->entry, buffer_count));
    check(bench_load_kernel(&match.clear, meter->context, file, 1, "clear", 1));

    const outcome ours = take_turn(meter, &match, enqueue_plans);
    const outcome theirs = take_turn(meter, &match, enqueue_plain);
    const bool agrees =
        ours.count == theirs.count && agree(contest->output, ours.output, theirs.output);
    print_record("samefold", contest->name, &ours.time, "null");
    print_record("plain", contest->name, &theirs.time, agrees ? "true" : "false");
    free(ours.output);
    free(theirs.output);

    sf_plain_unload(&match.kernel);
    sf_plain_unload(&match.clear);
    for (int i = 0; i < BENCH_MAX_PLANS && contest->plans[i]; i++) {
        check(samefold_plan_wait(contest->plans[i], meter->stream));
        samefold_plan_destroy(contest->plans[i]);
    }
}
