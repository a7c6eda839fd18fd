/* Streaming from host memory against a plain copy of it, and a partial result against a plain
 * reduction. The contenders take turns. Usage: streaming [MEBIBYTES], a multiple of 64. */
#include <string.h>

#include "core/base/clock.h"
#include "core/base/numbers.h"
#include "core/runtime/context.h"
#include "samefold_partial.h"
#include "timing.h"

enum { RUNS = 3, PARTIAL_RUNS = 21, DEFAULT_MEBIBYTES = 2048, MOST_OUTPUTS = 1 << 20 };

typedef struct trial {
    const char *name;
    int64_t columns; /* Of an f32 matrix that fills the memory. */
    uint32_t axes;
} trial;

static const trial trials[] = {
    {"all", 4096, SAMEFOLD_ALL_AXES},
    {"rows of 4096", 4096, SAMEFOLD_AXIS(1)},
    {"4096 columns", 4096, SAMEFOLD_AXIS(0)},
    {"2^20 columns", MOST_OUTPUTS, SAMEFOLD_AXIS(0)},
};

static float streamed_sums[MOST_OUTPUTS], resident_sums[MOST_OUTPUTS];

static double time_sum(samefold_context *context, trial shape, int64_t size, samefold_memory memory,
                       void *data, float *sums)
{
    const int64_t rows = size / (int64_t)sizeof(float) / shape.columns;
    expect(rows <= MOST_OUTPUTS, "the size is too large");
    const samefold_array *input =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(rows, shape.columns), .memory = memory,
                       .data = data);
    const samefold_array *output =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = sums,
                       SAMEFOLD_SHAPE(shape.axes & SAMEFOLD_AXIS(0) ? 1 : rows,
                                      shape.axes & SAMEFOLD_AXIS(1) ? 1 : shape.columns));
    const double start = sf_seconds();
    check(samefold_reduce(context, SAMEFOLD_SUM, input, shape.axes, output));
    return sf_seconds() - start;
}

static void race_copy(samefold_context *context, const char *kind, float *host, void *buffer,
                      int64_t size)
{
    for (size_t i = 0; i < SF_LENGTH(trials); i++) {
        double copies[RUNS], sums[RUNS];
        for (int run = 0; run < RUNS; run++) {
            const double start = sf_seconds();
            check(samefold_upload(context, buffer, 0, host, (uint64_t)size));
            copies[run] = sf_seconds() - start;
            sums[run] = time_sum(context, trials[i], size, SAMEFOLD_HOST, host, streamed_sums);
        }
        time_sum(context, trials[i], size, SAMEFOLD_DEVICE, buffer, resident_sums);
        expect(memcmp(streamed_sums, resident_sums, sizeof streamed_sums) == 0, "the bits differ");
        const double copy = median(copies, RUNS), sum = median(sums, RUNS);
        printf("%-8s %-13s copy %5.1f GB/s, streamed sum %5.1f GB/s: %3.0f%%\n", kind,
               trials[i].name, 1e-9 * (double)size / copy, 1e-9 * (double)size / sum,
               100 * copy / sum);
        fflush(stdout);
    }
}

/* The block starts at an odd position of the whole, so it is ragged and its loads are misaligned.
 */
static void race_plain(samefold_context *context, void *buffer, int64_t size, int64_t columns)
{
    const int64_t rows = size / (int64_t)sizeof(float) / columns;
    const samefold_array *input =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(rows, columns),
                       .memory = SAMEFOLD_DEVICE, .data = buffer);
    const samefold_array *output =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(columns), .data = resident_sums);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(input),
        SAMEFOLD_RESULTS(
            SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(0), .output = output)));
    double plain[PARTIAL_RUNS], parts[PARTIAL_RUNS];
    for (int run = 0; run < PARTIAL_RUNS; run++) {
        samefold_partial partial;
        const double start = sf_seconds();
        check(samefold_compute(context, problem, NULL));
        const double middle = sf_seconds();
        check(samefold_partial_compute(context, problem, SAMEFOLD_BLOCK(.origin = 123456789), NULL,
                                       &partial));
        parts[run] = sf_seconds() - middle;
        plain[run] = middle - start;
        samefold_partial_free(&partial);
    }
    printf("on the device, %4d columns: plain sum %.0f us, partial %.0f us\n", (int)columns,
           1e6 * median(plain, PARTIAL_RUNS), 1e6 * median(parts, PARTIAL_RUNS));
}

int main(int argc, char **argv)
{
    const int64_t mebibytes = argc > 1 ? strtoll(argv[1], NULL, 10) : DEFAULT_MEBIBYTES;
    expect(mebibytes > 0 && mebibytes % 64 == 0 && mebibytes < 1 << 20, "bad size");
    const int64_t size = mebibytes << 20;
    samefold_context *context = open_device();
    printf("%s, %s; %d MiB\n", context->description.name, context->backend->name, (int)mebibytes);

    float *pageable = fill(malloc((size_t)size), size / (int64_t)sizeof(float));
    void *buffer = to_device(context, pageable, (size_t)size);
    race_copy(context, "pageable", pageable, buffer, size);

    sf_pinned pinned;
    check(context->backend->allocate_pinned(context->device, (uint64_t)size, &pinned));
    race_copy(context, "pinned", memcpy(pinned.host, pageable, (size_t)size), buffer, size);
    context->backend->release_pinned(context->device, &pinned);

    race_plain(context, buffer, size, 1);
    race_plain(context, buffer, size, 4096);
    samefold_free(context, buffer);
    free(pageable);
    samefold_context_destroy(context);
    return EXIT_SUCCESS;
}
