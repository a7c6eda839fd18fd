/* For each layer, each p in that layer's range, and each i:  v[i] += v[offset[p] + i + ELEMENTS].
 *
 * The part of v that is read is not the part that is written, so no layer waits for another, and
 * all three loops are one reduction. */
#include <math.h>

#include "example.h"

enum { ELEMENTS = 1000, LAYERS = 100, WIDEST = 16, LINKS = LAYERS * WIDEST, SOURCES = 100000 };

static double v[ELEMENTS + SOURCES];
static int32_t offset[LINKS];
static int32_t bounds[LAYERS + 1]; /* A layer's range of p ends where the next one's begins. */

static void gather(samefold_context *context)
{
    /* The axes are the layer, the step within its range, and i. The ranges are data. */
    const samefold_array *first = SAMEFOLD_ARRAY(.name = "first", .type = SAMEFOLD_I32,
                                                 SAMEFOLD_SHAPE(LAYERS, 1, 1), .data = bounds);
    const samefold_array *end = SAMEFOLD_ARRAY(.name = "end", .type = SAMEFOLD_I32,
                                               SAMEFOLD_SHAPE(LAYERS, 1, 1), .data = bounds + 1);
    const samefold_array *offsets = SAMEFOLD_ARRAY(.name = "offset", .type = SAMEFOLD_I32,
                                                   SAMEFOLD_SHAPE(LINKS), .data = offset);
    const samefold_array *sources = SAMEFOLD_ARRAY(.name = "source", .type = SAMEFOLD_F64,
                                                   SAMEFOLD_SHAPE(SOURCES), .data = v + ELEMENTS);
    const samefold_array *targets =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F64, SAMEFOLD_SHAPE(ELEMENTS), .data = v);

    const samefold_result *sum = SAMEFOLD_RESULT(.value = "source(offset(first + index1) + index2)",
                                                 .value_type = SAMEFOLD_F64, .op = SAMEFOLD_SUM,
                                                 .axes = SAMEFOLD_AXIS(0) | SAMEFOLD_AXIS(1),
                                                 .flags = SAMEFOLD_ACCUMULATE, .output = targets);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_SHAPE(LAYERS, WIDEST, ELEMENTS), SAMEFOLD_INPUTS(first, end),
        SAMEFOLD_TABLES(offsets, sources), .where = "first + index1 < end", SAMEFOLD_RESULTS(sum));
    check(samefold_compute(context, problem, NULL));
}

int main(void)
{
    for (int i = 0; i < ELEMENTS + SOURCES; i++)
        v[i] = uniform();
    for (int p = 0; p < LINKS; p++)
        offset[p] = (int32_t)(uniform() * (SOURCES - ELEMENTS));
    for (int layer = 0; layer < LAYERS; layer++)
        bounds[layer + 1] = bounds[layer] + (int32_t)(uniform() * (WIDEST + 1));

    double expected[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++) {
        expected[i] = v[i];
        for (int layer = 0; layer < LAYERS; layer++)
            for (int p = bounds[layer]; p < bounds[layer + 1]; p++)
                expected[i] += v[offset[p] + i + ELEMENTS];
    }

    samefold_context *context = open_device();
    gather(context);
    samefold_context_destroy(context);

    for (int i = 0; i < ELEMENTS; i++)
        expect(fabs(v[i] - expected[i]) < 1e-13 * expected[i], "a sum is wrong");
    printf("v[0] = %.6f after %d gathers.\n", v[0], bounds[LAYERS]);
    return 0;
}
