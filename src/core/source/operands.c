/* Gives a kernel its geometry, and the means to reach each operand. */

#include <inttypes.h>
#include <stdio.h>

#include "core/problem/types.h"
#include "core/source/expressions.h"

typedef struct name {
    char text[48];
} name;

/* What the kernel calls a stream, or one of its fields. */
static name name_of(int stream, const char *suffix)
{
    name result;
    snprintf(result.text, sizeof result.text,
             stream < SF_INDEX_STREAM ? "sf_array%d%s" : "sf_axis%d%s",
             stream < SF_INDEX_STREAM ? stream : stream - SF_INDEX_STREAM, suffix);
    return result;
}

static void add_divisors(sf_draft *draft, const char *field, const sf_axes *axes)
{
    int64_t sizes[SAMEFOLD_MAX_RANK];
    for (int axis = 0; axis < axes->rank; axis++)
        sizes[axis] = sf_inner_count(axes, axis + 1);
    sf_divisor_list_argument(draft, field, sizes, axes->rank);
}

void sf_add_geometry(sf_draft *draft, const sf_geometry *geometry)
{
    draft->geometry = geometry;
    sf_define(draft, "SF_KEPT_RANK", geometry->kept.rank);
    sf_define(draft, "SF_REDUCED_RANK", geometry->reduced.rank);
    add_divisors(draft, "kept", &geometry->kept);
    add_divisors(draft, "reduced", &geometry->reduced);
    sf_include(draft, "parts/elements/geometry.cl");
}

/* See kernels/parts/elements/geometry.cl. */
static void add_weights(sf_draft *draft, int stream, const char *suffix, const sf_axes *axes)
{
    int64_t weights[SAMEFOLD_MAX_RANK];
    int64_t gone = 0;
    for (int axis = 0; axis < axes->rank; axis++) {
        weights[axis] = axes->axes[axis].steps[stream] - gone;
        gone = axes->axes[axis].steps[stream] * axes->axes[axis].extent;
    }
    sf_list_argument(draft, name_of(stream, suffix).text, weights, axes->rank);
}

static void bind_step(sf_draft *draft, const char *macro, int64_t step, int64_t constant_limit,
                      const char *weights)
{
    if (sf_abs(step) <= constant_limit)
        sf_bind_number(draft, macro, step);
    else
        sf_bind(draft, macro, "(sf_index)call->plan.THIS(%s)[0]", weights);
}

static void bind_array(sf_draft *draft, int operand)
{
    sf_bind(draft, "SF_THIS", "%s", name_of(operand, "").text);
    if (operand < SF_INDEX_STREAM) {
        sf_bind_number(draft, "SF_BUFFER", operand);
        sf_bind(draft, "SF_TYPE", "%s",
                sf_type(draft->job->problem->operands[operand].layout.type)->name);
    }
}

void sf_add_stream(sf_draft *draft, int stream, sf_constant_steps constants)
{
    const sf_geometry *geometry = draft->geometry;
    add_weights(draft, stream, "_kept", &geometry->kept);
    add_weights(draft, stream, "_reduced", &geometry->reduced);
    if (geometry->origins[stream] != 0)
        sf_argument(draft, name_of(stream, "_origin").text, geometry->origins[stream]);
    bind_array(draft, stream);
    sf_bind(draft, "SF_ORIGIN", geometry->origins[stream] != 0 ? "call->plan.THIS(origin)" : "0");
    bind_step(draft, "SF_STEP_DOWN", sf_step_down(geometry, stream), constants.down, "reduced");
    bind_step(draft, "SF_STEP_ACROSS", sf_step_across(geometry, stream), constants.across, "kept");
    sf_include(draft, "parts/elements/stream.cl");
    sf_unbind(draft);
}

static void add_table(sf_draft *draft, int operand)
{
    const sf_operand *table = &draft->job->problem->operands[operand];
    const sf_layout *layout = &table->layout;
    sf_list_argument(draft, name_of(operand, "_shape").text, layout->shape, layout->rank);
    sf_list_argument(draft, name_of(operand, "_strides").text, layout->strides, layout->rank);

    char axes[SAMEFOLD_MAX_RANK * 8] = "";
    for (int axis = 0, length = 0; axis < layout->rank; axis++)
        length += snprintf(axes + length, sizeof axes - (size_t)length, "X(%d) ", axis);
    bind_array(draft, operand);
    sf_bind(draft, "SF_AXES(X)", "%s", axes);
    sf_bind(draft, "SF_VALUE_TYPE", "%s", sf_type(sf_type(layout->type)->arithmetic)->name);
    sf_include(draft, "parts/elements/table.cl");
    sf_unbind(draft);
}

/* The lists of kernels/parts/elements/values.cl. */
enum { READ, EVALUATED, MAPPED, FINISHED, ACCUMULATED, LIST_COUNT };

/* A bit for each list that the operand is on. */
static unsigned lists_of(const sf_problem *problem, const sf_operand *operand, unsigned parts)
{
    if (sf_is_input_or_mask(operand))
        return parts & SF_ELEMENTS ? 1U << READ : 0;
    if (operand->role != SF_OUTPUT)
        return 0;
    const sf_result *result = &problem->results[operand->number];
    if (!sf_is_folded(result))
        return parts & SF_ELEMENTS
                   ? 1U << EVALUATED | (unsigned)sf_is_elementwise(problem, operand) << MAPPED
                   : 0;
    return parts & SF_RESULTS
               ? 1U << FINISHED | (result->flags & SAMEFOLD_ACCUMULATE ? 1U << ACCUMULATED : 0)
               : 0;
}

static void define_lists(sf_draft *draft, unsigned parts)
{
    static const char *const macros[LIST_COUNT] = {"SF_READ", "SF_EVALUATED", "SF_MAPPED",
                                                   "SF_FINISHED", "SF_ACCUMULATED"};
    const sf_problem *problem = draft->job->problem;
    sf_text *text = &draft->definitions;
    for (int list = 0; list < LIST_COUNT; list++) {
        sf_text_format(text, "#define %s(X)", macros[list]);
        for (int i = 0; i < problem->array_count; i++)
            if (lists_of(problem, &problem->operands[i], parts) >> list & 1)
                sf_text_format(text, " X(%s)", name_of(i, "").text);
        sf_text_add(text, "\n");
    }
    sf_text_add(text, "#define SF_SCALARS(X)");
    for (int i = problem->array_count; i < problem->operand_count; i++)
        sf_text_format(text, " X(%s, %d)", sf_type(problem->operands[i].layout.type)->name,
                       problem->operands[i].number);
    sf_text_add(text, "\n");
}

void sf_add_operands(sf_draft *draft, unsigned parts, sf_constant_steps constants)
{
    const sf_problem *problem = draft->job->problem;
    define_lists(draft, parts);
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *array = &problem->operands[i];
        const unsigned lists = lists_of(problem, array, parts);
        if (lists != 0)
            sf_add_stream(draft, i, constants);
        if (lists != 0 && !sf_is_streamed(problem, array))
            sf_argument(draft, name_of(i, "_bin_step").text, array->bin_step);
        if (array->role == SF_TABLE && (parts & SF_ELEMENTS))
            add_table(draft, i);
    }
    sf_include(draft, "parts/elements/values.cl");

    if (parts & SF_ELEMENTS) {
        for (int axis = 0; axis < problem->rank; axis++)
            if (problem->index_axes & SAMEFOLD_AXIS(axis))
                sf_add_stream(draft, SF_INDEX_STREAM + axis, constants);
        if (problem->part.cropped && problem->index_axes != 0)
            sf_wide_list_argument(draft, "origins", problem->part.origins, problem->rank);
        if (sf_is_ranged(problem))
            sf_wide_argument(draft, "first_position", problem->part.first_position);
        sf_add_evaluate(draft);
        sf_include(draft, "parts/elements/element.cl");
    }
    if (parts & SF_RESULTS) {
        sf_add_finish(draft);
        if (problem->kind != SAMEFOLD_SCAN)
            sf_include(draft, "parts/elements/results.cl");
    }
}
