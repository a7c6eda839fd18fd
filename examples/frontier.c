/* One step of a graph search: which queued vertices lie within delta, and how many are they? */
#include "example.h"

enum { VERTICES = 1 << 20 };

static bool queued[VERTICES], frontier[VERTICES];
static double distance[VERTICES];

static int64_t find_frontier(samefold_context *context, double delta)
{
    int64_t size;
    const samefold_array *q = SAMEFOLD_ARRAY(.name = "queued", .type = SAMEFOLD_BOOL,
                                             SAMEFOLD_SHAPE(VERTICES), .data = queued);
    const samefold_array *d = SAMEFOLD_ARRAY(.name = "dist", .type = SAMEFOLD_F64,
                                             SAMEFOLD_SHAPE(VERTICES), .data = distance);
    const samefold_array *limit =
        SAMEFOLD_ARRAY(.name = "delta", .type = SAMEFOLD_F64, .data = &delta);
    const samefold_array *flags =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_BOOL, SAMEFOLD_SHAPE(VERTICES), .data = frontier);
    const samefold_array *count = SAMEFOLD_ARRAY(.type = SAMEFOLD_I64, .data = &size);

    /* One read of the inputs serves both results. The first has no operator, so it is a map. */
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(q, d), SAMEFOLD_SCALARS(limit),
        .body = "const bool reached = queued && dist <= delta;",
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "reached", .output = flags),
                         SAMEFOLD_RESULT(.value = "reached", .value_type = SAMEFOLD_BOOL,
                                         .op = SAMEFOLD_COUNT, .axes = SAMEFOLD_ALL_AXES,
                                         .output = count)));
    check(samefold_compute(context, problem, NULL));
    return size;
}

int main(void)
{
    for (int i = 0; i < VERTICES; i++) {
        queued[i] = uniform() < 0.3;
        distance[i] = 100 * uniform();
    }

    samefold_context *context = open_device();
    for (int delta = 10; delta <= 30; delta += 10) { /* A new delta compiles nothing. */
        const int64_t size = find_frontier(context, delta);

        int count = 0;
        for (int i = 0; i < VERTICES; i++) {
            expect(frontier[i] == (queued[i] && distance[i] <= delta), "a flag is wrong");
            count += frontier[i];
        }
        expect(size == count, "the count is wrong");
        printf("Within %d: %d vertices.\n", delta, count);
    }
    samefold_context_destroy(context);
    return 0;
}
