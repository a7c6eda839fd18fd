/* One step of a graph search: which queued vertices lie within delta, and how many are they? The
 * answer comes first as flags, and then compacted to a list of indices. */
#include "example.h"

enum { VERTICES = 1 << 20 };

static bool queued[VERTICES], frontier[VERTICES];
static double distance[VERTICES];
static int32_t list[VERTICES];
static double delta;
static int64_t size;

static const samefold_array *const q = SAMEFOLD_ARRAY(.name = "queued", .type = SAMEFOLD_BOOL,
                                                      SAMEFOLD_SHAPE(VERTICES), .data = queued);
static const samefold_array *const d = SAMEFOLD_ARRAY(.name = "dist", .type = SAMEFOLD_F64,
                                                      SAMEFOLD_SHAPE(VERTICES), .data = distance);
static const samefold_array *const limit =
    SAMEFOLD_ARRAY(.name = "delta", .type = SAMEFOLD_F64, .data = &delta);
static const samefold_array *const count = SAMEFOLD_ARRAY(.type = SAMEFOLD_I64, .data = &size);

static void flag_frontier(samefold_context *context)
{
    const samefold_array *flags =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_BOOL, SAMEFOLD_SHAPE(VERTICES), .data = frontier);

    /* One read of the inputs serves both results. The first has no operator, so it is a map. */
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(q, d), SAMEFOLD_SCALARS(limit),
        .body = "const bool reached = queued && dist <= delta;",
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "reached", .output = flags),
                         SAMEFOLD_RESULT(.value = "reached", .value_type = SAMEFOLD_BOOL,
                                         .op = SAMEFOLD_COUNT, .axes = SAMEFOLD_ALL_AXES,
                                         .output = count)));
    check(samefold_compute(context, problem, NULL));
}

static void list_frontier(samefold_context *context)
{
    const samefold_array *indices =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(VERTICES), .data = list);

    /* With the arrays on the device, the count would stay there too, and nothing would wait. */
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SELECT, SAMEFOLD_INPUTS(q, d), SAMEFOLD_SCALARS(limit),
                         .where = "queued && dist <= delta", .count = count,
                         SAMEFOLD_RESULTS(
                             SAMEFOLD_RESULT(.flags = SAMEFOLD_POSITIONS, .output = indices)));
    check(samefold_compute(context, problem, NULL));
}

int main(void)
{
    for (int i = 0; i < VERTICES; i++) {
        queued[i] = uniform() < 0.3;
        distance[i] = 100 * uniform();
    }

    samefold_context *context = open_device();
    for (int step = 1; step <= 3; step++) {
        delta = 10 * step; /* A new value compiles nothing. */
        flag_frontier(context);
        const int64_t flagged = size;
        size = 0;
        list_frontier(context);

        int found = 0;
        for (int i = 0; i < VERTICES; i++) {
            expect(frontier[i] == (queued[i] && distance[i] <= delta), "a flag is wrong");
            if (frontier[i])
                expect(list[found++] == i, "an index is wrong");
        }
        expect(flagged == found && size == found, "a count is wrong");
        printf("Within %g: %d vertices, starting with %d.\n", delta, found, (int)list[0]);
    }
    samefold_context_destroy(context);
    return 0;
}
