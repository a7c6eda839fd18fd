#include "contest.h"

#include <math.h>
#include <string.h>

#include "example.h"
#include "harness/data.h"

typedef struct loaded_contest {
    const bench_contest *contest;
    uint32_t output_count;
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
    for (int i = 0; i < 2 && contest->plans[i]; i++)
        SF_TRY(samefold_plan_run(contest->plans[i], SAMEFOLD_RUN(.stream = stream)));
    return SAMEFOLD_OK;
}

static samefold_status enqueue_plain(void *user, void *stream)
{
    const loaded_contest *match = user;
    const bench_contest *contest = match->contest;
    if (contest->adds_to_last) {
        const samefold_array *last = contest->outputs[match->output_count - 1];
        const int64_t words = (int64_t)(size_of(last) / sizeof(uint32_t));
        SF_TRY(sf_plain_launch(&match->clear, stream, words,
                               &(sf_plain_arguments){.words = {words}, .buffers = {last->data}}));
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

/* Starts a record, and leaves the results of one run in `results`. The outputs are put back. */
static void time_side(samefold_meter *meter, loaded_contest *match, bool plain, void *results[2])
{
    const bench_contest *contest = match->contest;
    samefold_workload workload =
        *SAMEFOLD_WORKLOAD(.enqueue = plain ? enqueue_plain : enqueue_plans, .user = match,
                           .outputs = contest->outputs, .in_place = contest->outputs);
    *(contest->in_place ? &workload.in_place_count : &workload.output_count) = match->output_count;

    void *before[2] = {NULL, NULL};
    for (uint32_t i = 0; i < match->output_count; i++)
        before[i] = fetch(meter->context, contest->outputs[i]);
    samefold_measurement result = {.struct_size = sizeof result};
    check(samefold_measure(meter, &workload, &result));
    for (uint32_t i = 0; i < match->output_count; i++) {
        const samefold_array *output = contest->outputs[i];
        results[i] = fetch(meter->context, output);
        check(samefold_upload(meter->context, output->data, 0, before[i], size_of(output)));
        free(before[i]);
    }
    printf("{\"record\": \"time\", \"peer\": \"%s\", \"suite\": \"examples\", \"case\": \"%s\", "
           "\"median_us\": %.2f, \"spread_us\": %.2f, \"runs\": %d",
           plain ? "plain" : "samefold", contest->name, result.median_seconds * 1e6,
           result.spread_seconds * 1e6, (int)result.run_count);
}

void bench_hold(samefold_meter *meter, const bench_contest *contest)
{
    loaded_contest match = {.contest = contest, .output_count = contest->outputs[1] ? 2 : 1};
    int buffer_count = 0;
    while (buffer_count < SF_PLAIN_BUFFERS && contest->arguments.buffers[buffer_count])
        buffer_count++;
    const char *file = "examples/plain.cl";
    check(bench_load_kernel(&match.kernel, meter->context, file, 1, contest->entry, buffer_count));
    check(bench_load_kernel(&match.clear, meter->context, file, 1, "clear", 1));

    void *ours[2] = {NULL, NULL};
    void *theirs[2] = {NULL, NULL};
    time_side(meter, &match, false, ours);
    printf("}\n");
    time_side(meter, &match, true, theirs);
    bool agrees = true;
    for (uint32_t i = 0; i < match.output_count; i++) {
        agrees &= agree(contest->outputs[i], ours[i], theirs[i]);
        free(ours[i]);
        free(theirs[i]);
    }
    printf(", \"agrees\": %s}\n", agrees ? "true" : "false");
    fflush(stdout);

    sf_plain_unload(&match.kernel);
    sf_plain_unload(&match.clear);
    for (int i = 0; i < 2 && contest->plans[i]; i++) {
        check(samefold_plan_wait(contest->plans[i], meter->stream));
        samefold_plan_destroy(contest->plans[i]);
    }
}
