/* The problems of examples/, on device memory, against the plain kernels of plain.cl. */
#include <math.h>

#include "contest.h"
#include "core/base/numbers.h"
#include "example.h"
#include "forces.h"

static samefold_context *context;
static samefold_meter *meter;
static void *buffers[64];
static size_t buffer_count;

#define ON_DEVICE(element, buffer, ...)                                                            \
    SAMEFOLD_ARRAY(.type = (element), .memory = SAMEFOLD_DEVICE, .data = (buffer), __VA_ARGS__)

/* A buffer that lasts until the program ends, with `copies` copies of `host` unless that is NULL.
 */
static void *keep(const void *host, size_t size, size_t copies)
{
    expect(buffer_count < SF_LENGTH(buffers), "there are too many buffers");
    void **buffer = &buffers[buffer_count++];
    check(samefold_allocate(context, size * copies, buffer));
    for (size_t copy = 0; copy < copies && host; copy++)
        check(samefold_upload(context, *buffer, copy * size, host, size));
    return *buffer;
}

static samefold_plan *plan(const samefold_problem *problem)
{
    samefold_plan *made = NULL;
    check(samefold_plan_create(context, problem, 0, &made));
    return made;
}

static void argmin(samefold_type type, const char *name)
{
    enum { SIDE = 4, CELLS = SIDE * SIDE, LAYERS = 1000 };
    static float singles[LAYERS * CELLS];
    static double doubles[LAYERS * CELLS];
    for (int i = 0; i < LAYERS * CELLS; i++)
        doubles[i] = singles[i] = (float)uniform();
    void *volume =
        type == SAMEFOLD_F32 ? keep(singles, sizeof singles, 1) : keep(doubles, sizeof doubles, 1);

    const int64_t strides[] = {1, SIDE, CELLS};
    const samefold_array *input =
        ON_DEVICE(type, volume, SAMEFOLD_SHAPE(SIDE, SIDE, LAYERS), .strides = strides);
    const samefold_array *output = ON_DEVICE(SAMEFOLD_I64, keep(NULL, sizeof(int64_t), CELLS),
                                             SAMEFOLD_SHAPE(SIDE, SIDE), .strides = strides);
    const samefold_result *lowest =
        SAMEFOLD_RESULT(.op = SAMEFOLD_ARGMIN, .axes = SAMEFOLD_AXIS(2), .output = output);
    const bench_contest contest = {
        .name = name,
        .plans = {plan(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(input), SAMEFOLD_RESULTS(lowest)))},
        .entry = name,
        .groups = CELLS,
        .arguments = {.words = {CELLS, LAYERS}, .buffers = {volume, output->data}},
        .output = output,
    };
    bench_hold(meter, &contest);
}

static void column_sums(void)
{
    enum { ROWS = 1531, COLUMNS = 257 };
    static double matrix[2 * ROWS * COLUMNS];
    for (size_t i = 0; i < SF_LENGTH(matrix); i++)
        matrix[i] = uniform();

    const samefold_array *input =
        ON_DEVICE(SAMEFOLD_C128, keep(matrix, sizeof matrix, 1), SAMEFOLD_SHAPE(ROWS, COLUMNS),
                  .strides = (const int64_t[]){1, ROWS});
    const samefold_array *output =
        ON_DEVICE(SAMEFOLD_C128, keep(NULL, 2 * sizeof(double), COLUMNS), SAMEFOLD_SHAPE(COLUMNS));
    const samefold_result *sums =
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(0), .output = output);
    const bench_contest contest = {
        .name = "column_sums",
        .plans = {plan(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(input), SAMEFOLD_RESULTS(sums)))},
        .entry = "column_sums",
        .groups = COLUMNS,
        .arguments = {.words = {ROWS}, .buffers = {input->data, output->data}},
        .output = output,
    };
    bench_hold(meter, &contest);
}

static void frontier(void)
{
    enum { VERTICES = 1 << 20, DELTA = 20 };
    static bool queued[VERTICES];
    static double distance[VERTICES];
    for (int i = 0; i < VERTICES; i++) {
        queued[i] = uniform() < 0.3;
        distance[i] = 100 * uniform();
    }

    const samefold_array *q = ON_DEVICE(SAMEFOLD_BOOL, keep(queued, sizeof queued, 1),
                                        SAMEFOLD_SHAPE(VERTICES), .name = "queued");
    const samefold_array *d = ON_DEVICE(SAMEFOLD_F64, keep(distance, sizeof distance, 1),
                                        SAMEFOLD_SHAPE(VERTICES), .name = "dist");
    const samefold_array *delta =
        SAMEFOLD_ARRAY(.name = "delta", .type = SAMEFOLD_F64, .data = &(double){DELTA});
    const samefold_array *flags =
        ON_DEVICE(SAMEFOLD_BOOL, keep(NULL, 1, VERTICES), SAMEFOLD_SHAPE(VERTICES));
    const samefold_array *count =
        ON_DEVICE(SAMEFOLD_I64, keep(NULL, sizeof(int64_t), 1), .rank = 0);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(q, d), SAMEFOLD_SCALARS(delta),
        .body = "const bool reached = queued && dist <= delta;",
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "reached", .output = flags),
                         SAMEFOLD_RESULT(.value = "reached", .value_type = SAMEFOLD_BOOL,
                                         .op = SAMEFOLD_COUNT, .axes = SAMEFOLD_ALL_AXES,
                                         .output = count)));
    const bench_contest contest = {
        .name = "frontier",
        .plans = {plan(problem)},
        .entry = "frontier",
        .items = VERTICES,
        .arguments = {.words = {VERTICES, DELTA},
                      .buffers = {q->data, d->data, flags->data, count->data}},
        .output = flags,
        .count = count,
        .accumulates = true,
    };
    bench_hold(meter, &contest);
}

static void layered_gather(void)
{
    enum { ELEMENTS = 1000, LAYERS = 100, WIDEST = 16, LINKS = LAYERS * WIDEST, SOURCES = 100000 };
    static double v[SOURCES];
    static int32_t offset[LINKS];
    static int32_t bounds[LAYERS + 1];
    for (int i = 0; i < SOURCES; i++)
        v[i] = uniform();
    for (int p = 0; p < LINKS; p++)
        offset[p] = (int32_t)(uniform() * (SOURCES - ELEMENTS));
    for (int layer = 0; layer < LAYERS; layer++)
        bounds[layer + 1] = bounds[layer] + (int32_t)(uniform() * (WIDEST + 1));

    const samefold_array *first = ON_DEVICE(SAMEFOLD_I32, keep(bounds, sizeof bounds, 1),
                                            SAMEFOLD_SHAPE(LAYERS, 1, 1), .name = "first");
    const samefold_array *end = ON_DEVICE(SAMEFOLD_I32, first->data, SAMEFOLD_SHAPE(LAYERS, 1, 1),
                                          .offset = sizeof(int32_t), .name = "end");
    const samefold_array *offsets = ON_DEVICE(SAMEFOLD_I32, keep(offset, sizeof offset, 1),
                                              SAMEFOLD_SHAPE(LINKS), .name = "offset");
    const samefold_array *sources =
        ON_DEVICE(SAMEFOLD_F64, keep(v, sizeof v, 1), SAMEFOLD_SHAPE(SOURCES), .name = "source");
    const samefold_array *targets =
        ON_DEVICE(SAMEFOLD_F64, keep(v, ELEMENTS * sizeof *v, 1), SAMEFOLD_SHAPE(ELEMENTS));
    const samefold_result *sum = SAMEFOLD_RESULT(.value = "source(offset(first + index1) + index2)",
                                                 .value_type = SAMEFOLD_F64, .op = SAMEFOLD_SUM,
                                                 .axes = SAMEFOLD_AXIS(0) | SAMEFOLD_AXIS(1),
                                                 .flags = SAMEFOLD_ACCUMULATE, .output = targets);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_SHAPE(LAYERS, WIDEST, ELEMENTS), SAMEFOLD_INPUTS(first, end),
        SAMEFOLD_TABLES(offsets, sources), .where = "first + index1 < end", SAMEFOLD_RESULTS(sum));
    const bench_contest contest = {
        .name = "layered_gather",
        .plans = {plan(problem)},
        .entry = "layered_gather",
        .items = ELEMENTS,
        .arguments = {.words = {ELEMENTS, LAYERS},
                      .buffers = {first->data, offsets->data, sources->data, targets->data}},
        .output = targets,
        .in_place = true,
    };
    bench_hold(meter, &contest);
}

/* Standard normal separations. Every 50 walkers they repeat, at new addresses. */
static forces_buffers make_walkers(int walkers)
{
    enum { DISTINCT = 50 };
    static float dx[DISTINCT * PAIRS], dy[DISTINCT * PAIRS];
    static float tables[3][TABLE_SIDE][TABLE_SIDE];
    for (int i = 0; i < DISTINCT * PAIRS; i++) {
        const double radius = sqrt(-2 * log(1 - uniform()));
        const double angle = 2 * acos(-1) * uniform();
        dx[i] = (float)(radius * cos(angle));
        dy[i] = (float)(radius * sin(angle));
    }
    for (int i = 0; i < TABLE_SIDE; i++) {
        for (int j = 0; j < TABLE_SIDE; j++) {
            const float x = (float)i / CELLS_PER_UNIT, y = (float)j / CELLS_PER_UNIT;
            const float decay = 1 / (1 + x * x + y * y);
            tables[0][i][j] = 2 - decay;
            tables[1][i][j] = 2 * x * decay * decay;
            tables[2][i][j] = 2 * y * decay * decay;
        }
    }
    return (forces_buffers){
        .walkers = walkers,
        .dx = keep(dx, sizeof dx, (size_t)walkers / DISTINCT),
        .dy = keep(dy, sizeof dy, (size_t)walkers / DISTINCT),
        .f = keep(tables[0], sizeof tables[0], 1),
        .dfdx = keep(tables[1], sizeof tables[1], 1),
        .dfdy = keep(tables[2], sizeof tables[2], 1),
        .packed = keep(NULL, PACKED_SIZE, 1),
        .on_pairs = keep(NULL, sizeof(float[PAIRS][2]), (size_t)walkers),
        .on_particles = keep(NULL, sizeof(float[PARTICLES][2]), (size_t)walkers),
    };
}

static void pair_forces(int walkers, const char *name)
{
    static uint32_t partners[PAIRS];
    for (uint32_t i = 0, pair = 0; i < PARTICLES; i++)
        for (uint32_t j = i + 1; j < PARTICLES; j++)
            partners[pair++] = i << 16 | j;

    const forces_buffers data = make_walkers(walkers);
    const int64_t all_pairs = (int64_t)walkers * PAIRS;
    bench_contest contest = {
        .name = name,
        .entry = "pair_forces",
        .items = all_pairs,
        .arguments = {.words = {all_pairs, PAIRS, PARTICLES, TABLE_SIDE, CELLS_PER_UNIT},
                      .buffers = {data.dx, data.dy, data.f, data.dfdx, data.dfdy,
                                  keep(partners, sizeof partners, 1), data.on_particles}},
        .output = ON_DEVICE(SAMEFOLD_C64, data.on_particles, SAMEFOLD_SHAPE(walkers, PARTICLES)),
        .accumulates = true,
    };
    /* Packing is timed too, so that both sides start from the same three tables. */
    check(forces_plan_packing(context, &data, &contest.plans[0]));
    check(forces_plan_pairs(context, &data, &contest.plans[1]));
    check(forces_plan_particles(context, &data, &contest.plans[2]));
    bench_hold(meter, &contest);
}

int main(int argc, char **argv)
{
    const char *device = argc > 1 ? argv[1] : NULL;
    check(samefold_context_create(SAMEFOLD_STRUCT(samefold_context_options, .device = device),
                                  &context));
    check(samefold_meter_create(context, &meter));

    pair_forces(50, "pair_forces_50");
    if (context->capabilities.gpu)
        pair_forces(2000, "pair_forces_2000");
    argmin(SAMEFOLD_F32, "argmin_f32");
    argmin(SAMEFOLD_F64, "argmin_f64");
    column_sums();
    frontier();
    layered_gather();
    printf("{\"record\": \"done\"}\n");

    while (buffer_count > 0)
        samefold_free(context, buffers[--buffer_count]);
    samefold_meter_destroy(meter);
    samefold_context_destroy(context);
    return 0;
}
