#include "recipes.h"

samefold_status dot(samefold_context *context, int64_t n, float *a, float *b, float *out)
{
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(F32("a", a, SAMEFOLD_SHAPE(n)), F32("b", b, SAMEFOLD_SHAPE(n))),
        SAMEFOLD_RESULTS(FOLD(SAMEFOLD_SUM, "a * b", 0, F32(NULL, out, .rank = 0))));
    return samefold_compute(context, problem, NULL);
}

samefold_status weighted_mean(samefold_context *context, int64_t n, float *x, float *w, float *out)
{
    const samefold_result *mean =
        SAMEFOLD_RESULT(.value = "c64_make(w * x, w)", .value_type = SAMEFOLD_C64,
                        .op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(0),
                        .finish = "result.re / result.im", .output = F32(NULL, out, .rank = 0));
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(F32("x", x, SAMEFOLD_SHAPE(n)), F32("w", w, SAMEFOLD_SHAPE(n))),
        SAMEFOLD_RESULTS(mean));
    return samefold_compute(context, problem, NULL);
}

samefold_status squared_distances(samefold_context *context, int64_t rows, int64_t columns,
                                  float *points, float *query, float *out)
{
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(F32("point", points, SAMEFOLD_SHAPE(rows, columns)),
                        F32("query", query, SAMEFOLD_SHAPE(columns))),
        .body = "const f32 gap = point - query;",
        SAMEFOLD_RESULTS(FOLD(SAMEFOLD_SUM, "gap * gap", 1, F32(NULL, out, SAMEFOLD_SHAPE(rows)))));
    return samefold_compute(context, problem, NULL);
}

samefold_status masked_statistics(samefold_context *context, int64_t n, float *x, float limit,
                                  statistics *out)
{
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(F32("x", x, SAMEFOLD_SHAPE(n))),
        SAMEFOLD_SCALARS(F32("limit", &limit, .rank = 0)), .where = "x < limit",
        SAMEFOLD_RESULTS(FOLD(SAMEFOLD_MIN, "x", 0, F32(NULL, &out->min, .rank = 0)),
                         FOLD(SAMEFOLD_MAX, "x", 0, F32(NULL, &out->max, .rank = 0)),
                         FOLD(SAMEFOLD_MEAN, "x", 0, F32(NULL, &out->mean, .rank = 0)),
                         FOLD(SAMEFOLD_VAR, "x", 0, F32(NULL, &out->var, .rank = 0))));
    return samefold_compute(context, problem, NULL);
}

samefold_status recurrence(samefold_context *context, int64_t n, float *a, float *b, float *out)
{
    const samefold_operator compose = {
        .struct_size = sizeof compose,
        .state_size = 2 * sizeof(float),
        .source = "typedef line state;\n"
                  "typedef f32 result;\n"
                  "FUNCTION state identity(void) { return line_of(1, 0); }\n"
                  "FUNCTION state lift(line x, ordinal position) { return x; }\n"
                  "FUNCTION state combine(state left, state right)\n"
                  "{\n"
                  "    return line_of(right.slope * left.slope,\n"
                  "                   right.slope * left.shift + right.shift);\n"
                  "}\n"
                  "FUNCTION result finish(state total, ordinal count) { return total.shift; }\n",
    };
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(F32("a", a, SAMEFOLD_SHAPE(n)), F32("b", b, SAMEFOLD_SHAPE(n))),
        .source = "typedef struct { f32 slope, shift; } line;\n"
                  "FUNCTION line line_of(f32 a, f32 b) { const line l = {a, b}; return l; }\n",
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "line_of(a, b)", .custom = &compose,
                                         .axes = SAMEFOLD_AXIS(0),
                                         .output = F32(NULL, out, .rank = 0))));
    return samefold_compute(context, problem, NULL);
}

samefold_status solver_plan(samefold_context *context, solver *s)
{
    const samefold_array *a = F32("a", s->a, .memory = SAMEFOLD_DEVICE, SAMEFOLD_SHAPE(s->n, s->n));
    const samefold_array *x = F32("x", s->x, .memory = SAMEFOLD_DEVICE, SAMEFOLD_SHAPE(s->n));
    const samefold_array *r = F32("r", s->r, .memory = SAMEFOLD_DEVICE, SAMEFOLD_SHAPE(s->n));
    const samefold_array *p = F32("p", s->p, .memory = SAMEFOLD_DEVICE, SAMEFOLD_SHAPE(s->n));
    const samefold_array *q = F32("q", s->q, .memory = SAMEFOLD_DEVICE, SAMEFOLD_SHAPE(s->n));
    const samefold_array *pq = F32("pq", s->pq, .memory = SAMEFOLD_DEVICE);
    const samefold_array *rr = F32("rr", s->rr, .memory = SAMEFOLD_DEVICE);
    const samefold_array *rr_next = F32("rr_next", s->rr_next, .memory = SAMEFOLD_DEVICE);

    const samefold_problem *stages[SOLVER_STAGES] = {
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(a, p),
                         SAMEFOLD_RESULTS(FOLD(SAMEFOLD_SUM, "a * p", 1, q))),
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(p, q, r),
                         SAMEFOLD_RESULTS(FOLD(SAMEFOLD_SUM, "p * q", 0, pq),
                                          FOLD(SAMEFOLD_SUM, "r * r", 0, rr))),
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, r, p, q, rr, pq),
                         .body = "const f32 alpha = pq > 0 ? rr / pq : 0;",
                         SAMEFOLD_RESULTS(MAP("x + alpha * p", x), MAP("r - alpha * q", r))),
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(r),
                         SAMEFOLD_RESULTS(FOLD(SAMEFOLD_SUM, "r * r", 0, rr_next))),
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(r, p, rr, rr_next),
                         SAMEFOLD_RESULTS(MAP("rr > 0 ? r + rr_next / rr * p : r", p))),
    };
    samefold_status status = SAMEFOLD_OK;
    for (int i = 0; i < SOLVER_STAGES && status == SAMEFOLD_OK; i++)
        status = samefold_plan_create(context, stages[i], 0, &s->stages[i]);
    return status;
}

samefold_status solver_step(const solver *s)
{
    samefold_status status = SAMEFOLD_OK;
    for (int i = 0; i < SOLVER_STAGES && status == SAMEFOLD_OK; i++)
        status = samefold_plan_run(s->stages[i], NULL);
    return status;
}
