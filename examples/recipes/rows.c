/* Chains along the rows of a matrix. */
#include "recipes.h"

samefold_status softmax(samefold_context *context, int64_t rows, int64_t columns, float *x)
{
    const samefold_array *matrix = F32("x", x, SAMEFOLD_SHAPE(rows, columns));
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(matrix), SAMEFOLD_SOFTMAX(SAMEFOLD_AXIS(1), matrix));
    return samefold_compute(context, problem, NULL);
}

samefold_status cross_entropy(samefold_context *context, int64_t rows, int64_t columns,
                              float *logits, int32_t *labels, float *losses)
{
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(F32("x", logits, SAMEFOLD_SHAPE(rows, columns)),
                                         SAMEFOLD_ARRAY(.name = "label", .type = SAMEFOLD_I32,
                                                        SAMEFOLD_SHAPE(rows, 1), .data = labels)),
                         SAMEFOLD_TABLES(F32("logit", logits, SAMEFOLD_SHAPE(rows, columns))),
                         SAMEFOLD_RESULTS(LET_FOLD("peak", SAMEFOLD_MAX, 1, "x"),
                                          LET_FOLD("total", SAMEFOLD_SUM, 1, "f32_exp(x - peak)"),
                                          MAP("(peak - logit(index0, label)) + f32_log(total)",
                                              F32(NULL, losses, SAMEFOLD_SHAPE(rows)))));
    return samefold_compute(context, problem, NULL);
}

samefold_status standard_error(samefold_context *context, int64_t rows, int64_t columns, float *x,
                               float *out)
{
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(F32("x", x, SAMEFOLD_SHAPE(rows, columns))), .where = "!isnan(x)",
        SAMEFOLD_RESULTS(LET_FOLD("n", SAMEFOLD_COUNT, 1, "1"),
                         LET_FOLD("variance", SAMEFOLD_VAR, 1, "x", .ddof = 1),
                         MAP("sqrt(variance / n)", F32(NULL, out, SAMEFOLD_SHAPE(rows)))));
    return samefold_compute(context, problem, NULL);
}
