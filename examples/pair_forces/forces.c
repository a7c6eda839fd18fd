#include "forces.h"

#define ON_DEVICE(label, element, buffer, ...)                                                     \
    SAMEFOLD_ARRAY(.name = (label), .type = (element), .memory = SAMEFOLD_DEVICE,                  \
                   .data = (buffer), SAMEFOLD_SHAPE(__VA_ARGS__))
#define TABLE(label, buffer) ON_DEVICE(label, SAMEFOLD_F32, buffer, TABLE_SIDE, TABLE_SIDE)
#define INTEGER(label, value)                                                                      \
    SAMEFOLD_ARRAY(.name = (label), .type = SAMEFOLD_I32, .data = &(int32_t){value})

/* A pair's look-ups land anywhere in the tables, so their cost is the loads and cache lines that
 * they take. Packing puts all twelve corners of a cell side by side: for each table two edges along
 * y, each of which one 8-byte load fetches. */
enum { EDGES = 6 };

samefold_status forces_plan_packing(samefold_context *context, const forces_buffers *buffers,
                                    samefold_plan **plan)
{
    const samefold_result *edge =
        SAMEFOLD_RESULT(.value = "index2 < 2 ? EDGE(f) : index2 < 4 ? EDGE(dfdx) : EDGE(dfdy)",
                        .output = ON_DEVICE(NULL, SAMEFOLD_C64, buffers->packed, TABLE_CELLS,
                                            TABLE_CELLS, EDGES));
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_SHAPE(TABLE_CELLS, TABLE_CELLS, EDGES),
        SAMEFOLD_TABLES(TABLE("f", buffers->f), TABLE("dfdx", buffers->dfdx),
                        TABLE("dfdy", buffers->dfdy)),
        .source = "#define EDGE(table) c64_make(table(i, j), table(i, j + 1))",
        .body = "const i32 i = index0 + index2 % 2, j = index1;", SAMEFOLD_RESULTS(edge));
    return samefold_plan_create(context, problem, 0, plan);
}

static const char interpolation[] =
    "enum { F = 0, DFDX = 2, DFDY = 4 };\n"
    "FUNCTION f32 blend(f32 a, f32 b, f32 share) { return fma(share, b - a, a); }\n"
    "FUNCTION f32 along(u64 edge, f32 share)\n"
    "{\n"
    "    return blend(f32_from_bits((u32)edge), f32_from_bits((u32)(edge >> 32)), share);\n"
    "}\n"
    "#define BILINEAR(k) \\\n"
    "    blend(along(edges(i, j, k), v - j), along(edges(i, j, k + 1), v - j), u - i)\n";

static const char pair_force[] =
    "const f32 u = fabs(dx) * cells_per_unit, v = fabs(dy) * cells_per_unit;\n"
    "c64 force = c64_zero();\n"
    "if (u < cells && v < cells) {\n"
    "    const i32 i = (i32)u, j = (i32)v;\n"
    "    const f32 scale = 2 / BILINEAR(F);\n"
    "    force.re = (dx < 0 ? -scale : scale) * BILINEAR(DFDX);\n"
    "    force.im = (dy < 0 ? -scale : scale) * BILINEAR(DFDY);\n"
    "}\n";

samefold_status forces_plan_pairs(samefold_context *context, const forces_buffers *buffers,
                                  samefold_plan **plan)
{
    const int64_t walkers = buffers->walkers;
    const samefold_array *on_pairs =
        ON_DEVICE(NULL, SAMEFOLD_C64, buffers->on_pairs, walkers, PAIRS);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(ON_DEVICE("dx", SAMEFOLD_F32, buffers->dx, walkers, PAIRS),
                        ON_DEVICE("dy", SAMEFOLD_F32, buffers->dy, walkers, PAIRS)),
        SAMEFOLD_TABLES(
            ON_DEVICE("edges", SAMEFOLD_U64, buffers->packed, TABLE_CELLS, TABLE_CELLS, EDGES)),
        SAMEFOLD_SCALARS(INTEGER("cells", TABLE_CELLS), INTEGER("cells_per_unit", CELLS_PER_UNIT)),
        .source = interpolation, .body = pair_force,
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "force", .output = on_pairs)));
    return samefold_plan_create(context, problem, 0, plan);
}

/* The axes are the walker, the particle, and which of the other particles is its partner. */
static const char partner_force[] =
    "const i32 self = index1, other = index2 + (index2 >= index1);\n"
    "const i32 i = i32_min(self, other), j = i32_max(self, other);\n"
    "const c64 force = on_pairs(index0, i * (2 * particles - i - 3) / 2 + j - 1);\n";

samefold_status forces_plan_particles(samefold_context *context, const forces_buffers *buffers,
                                      samefold_plan **plan)
{
    const int64_t walkers = buffers->walkers;
    const samefold_result *sum =
        SAMEFOLD_RESULT(.value = "c64_scale(force, self < other ? 1 : -1)",
                        .value_type = SAMEFOLD_C64, .op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(2),
                        .output = ON_DEVICE(NULL, SAMEFOLD_C64, buffers->on_particles, walkers,
                                            PARTICLES));
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_SHAPE(walkers, PARTICLES, PARTICLES - 1),
        SAMEFOLD_TABLES(ON_DEVICE("on_pairs", SAMEFOLD_C64, buffers->on_pairs, walkers, PAIRS)),
        SAMEFOLD_SCALARS(INTEGER("particles", PARTICLES)), .body = partner_force,
        SAMEFOLD_RESULTS(sum));
    return samefold_plan_create(context, problem, 0, plan);
}
