/* The mean of each of many batches on the device, all of different lengths. The host never waits
 * between them, and makes no plan or scratch itself. */
#include <math.h>

#include "example.h"

enum { BATCHES = 100, LONGEST = 8000 };

static float values[BATCHES][LONGEST];
static int64_t lengths[BATCHES];
static float means[BATCHES];

static void take_means(samefold_context *context, void *input, void *output, void *stream)
{
    for (size_t i = 0; i < BATCHES; i++) {
        const samefold_array *batch =
            SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .memory = SAMEFOLD_DEVICE,
                           SAMEFOLD_SHAPE(lengths[i]), .data = input, .offset = i * sizeof *values);
        const samefold_array *mean = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .memory = SAMEFOLD_DEVICE,
                                                    .data = output, .offset = i * sizeof *means);
        const samefold_result *result =
            SAMEFOLD_RESULT(.op = SAMEFOLD_MEAN, .axes = SAMEFOLD_ALL_AXES, .output = mean);
        check(samefold_enqueue(
            context, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(batch), SAMEFOLD_RESULTS(result)), stream));
    }
    check(samefold_wait(context, stream));
}

int main(void)
{
    double expected[BATCHES] = {0};
    for (int i = 0; i < BATCHES; i++) {
        lengths[i] = LONGEST - (int64_t)(uniform() * LONGEST / 4);
        for (int j = 0; j < lengths[i]; j++) {
            values[i][j] = (float)uniform();
            expected[i] += values[i][j] / (double)lengths[i];
        }
    }

    samefold_context *context = open_device();
    void *input = to_device(context, values, sizeof values);
    void *output = to_device(context, means, sizeof means);
    take_means(context, input, output, NULL);
    check(samefold_download(context, means, output, 0, sizeof means));
    samefold_free(context, input);
    samefold_free(context, output);
    samefold_context_destroy(context);

    for (int i = 0; i < BATCHES; i++)
        expect(fabs(means[i] - expected[i]) < 1e-6, "a mean is wrong");
    printf("The first batch's %d values have the mean %.6f.\n", (int)lengths[0], means[0]);
    return 0;
}
