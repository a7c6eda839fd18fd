#include "core/source/expressions.h"

#include <stdio.h>
#include <string.h>

#include "core/problem/names.h"
#include "core/problem/types.h"
#include "core/source/comparisons.h"
#include "core/source/readings.h"

#define ELEMENT_PARAMETERS                                                                         \
    "sf_call *sf_this, const sf_inputs *sf_in, sf_index sf_output, sf_index sf_position"

typedef struct snippet {
    char text[160];
} snippet;

static const char *arithmetic_name(samefold_type type)
{
    return sf_type(sf_type(type)->arithmetic)->name;
}

/* An expression for `variable`, of type `from`, as type `to`. */
static snippet convert(const char *variable, samefold_type from, samefold_type to)
{
    const char *name = arithmetic_name(to), *part = sf_type(sf_type(to)->part)->name;
    snippet converted;
    if (sf_type(to)->kind != SF_COMPLEX)
        snprintf(converted.text, sizeof converted.text, "(%s)%s", name, variable);
    else if (sf_type(from)->kind != SF_COMPLEX)
        snprintf(converted.text, sizeof converted.text, "%s_make((%s)%s, 0)", name, part, variable);
    else
        snprintf(converted.text, sizeof converted.text, "%s_make((%s)%s.re, (%s)%s.im)", name, part,
                 variable, part, variable);
    return converted;
}

/* Rounds `variable`, once, into the result's output. */
static void store(sf_draft *draft, const sf_result *result, const char *variable,
                  samefold_type from)
{
    const samefold_type to = draft->job->problem->operands[result->output].layout.type;
    const bool narrows_twice = from == SAMEFOLD_F64 && sf_type(to)->arithmetic != to;
    sf_text_format(&draft->body, "sf_out->sf_array%d = sf_store_%s(%s(%s));\n", result->output,
                   sf_type(to)->name, narrows_twice ? "sf_round_to_odd" : "",
                   narrows_twice ? variable : convert(variable, from, to).text);
}

/* The caller's text, on lines of its own so that errors point into it. */
static void add_callers_text(sf_draft *draft, const char *field, int number, const char *text)
{
    sf_text safe = {0};
    if (strcmp(field, "value") == 0)
        sf_add_value_text(&safe, draft->job->problem, number);
    else
        sf_add_with_safe_comparisons(&safe, draft->job->problem, text);
    sf_include_text(draft, sf_field_name(field, number).text, safe.failed ? "" : safe.data);
    draft->body.failed |= safe.failed;
    sf_text_free(&safe);
}

static void quote(sf_draft *draft, const char *field, int number, const char *expression)
{
    sf_text_add(&draft->body, "(");
    add_callers_text(draft, field, number, expression);
    sf_text_add(&draft->body, ")");
}

static void declare_scalars(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    for (int i = problem->array_count; i < problem->operand_count; i++) {
        const sf_operand *scalar = &problem->operands[i];
        sf_text_format(&draft->body, "const %s %s = sf_load_%s(sf_scalar%d(sf_this));\n",
                       arithmetic_name(scalar->layout.type), scalar->name,
                       sf_type(scalar->layout.type)->name, scalar->number);
    }
}

/* A table is a macro, so that it can pass the call along. */
static void bind_table(sf_draft *draft, const sf_operand *table, int operand)
{
    char indices[SAMEFOLD_MAX_RANK * 8] = "", name[sizeof indices + SAMEFOLD_MAX_NAME + 2];
    for (int axis = 0, length = 0; axis < table->layout.rank; axis++)
        length += snprintf(indices + length, sizeof indices - (size_t)length, "%ssf_%d",
                           axis > 0 ? "," : "", axis);
    snprintf(name, sizeof name, "%s(%s)", table->name, indices);
    sf_bind(draft, name, "sf_array%d_at(sf_this, %s)", operand, indices);
}

/* Declares every name that an element's expressions can use, until the next sf_unbind(). */
static void declare_names(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    for (int axis = 0; axis < problem->rank; axis++) {
        if (!(problem->index_axes & SAMEFOLD_AXIS(axis)))
            continue;
        sf_text_format(&draft->body, "const i64 index%d = ", axis);
        if (problem->part.cropped)
            sf_text_format(&draft->body, "sf_this->plan.origins[%d] + ", axis);
        sf_text_format(&draft->body, "sf_axis%d_offset(sf_this, sf_output, sf_position);\n", axis);
    }
    declare_scalars(draft);
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *array = &problem->operands[i];
        if (array->role == SF_INPUT)
            sf_text_format(&draft->body, "const %s %s = sf_load_%s(sf_in->sf_array%d);\n",
                           arithmetic_name(array->layout.type), array->name,
                           sf_type(array->layout.type)->name, i);
        else if (array->role == SF_TABLE)
            bind_table(draft, array, i);
    }
}

/* Whether this result is the one that works out its value: others may share its fold. */
static bool evaluates(const sf_job *job, int number)
{
    const int fold = job->folds.of_result[number];
    return fold < 0 || job->folds.folds[fold].result == &job->problem->results[number];
}

/* A check converts the value a second time, to this type, and compares the two. */
static const char *witness_type(const sf_result *result)
{
    return result->check == SF_CHECK_EXACT && !sf_is_floating(result->value_type) ? "sf_widest_real"
                                                                                  : "i64";
}

/* A value with a return statement becomes a function of its own, for each type that it is given. */
static void add_value_function(sf_draft *draft, int number, const char *type, const char *variable)
{
    sf_text_format(&draft->body, "FUNCTION %s %s%d(" ELEMENT_PARAMETERS ")\n{\n", type, variable,
                   number);
    declare_names(draft);
    sf_text_add(&draft->body, "{");
    add_callers_text(draft, "value", number, draft->job->problem->results[number].value);
    sf_text_add(&draft->body, "}");
    sf_add_closing_brace(&draft->body, draft->job->problem->results[number].value);
    sf_unbind(draft);
}

static void declare_value(sf_draft *draft, int number, const char *type, const char *variable)
{
    const sf_problem *problem = draft->job->problem;
    const sf_result *result = &problem->results[number];
    sf_text_format(&draft->body, "const %s %s = ", type, variable);
    if (result->value_operand >= 0 && result->check == SF_NO_CHECK)
        sf_text_add(&draft->body,
                    convert(result->value, problem->operands[result->value_operand].layout.type,
                            result->value_type)
                        .text);
    else if (sf_returns(result->value))
        sf_text_format(&draft->body, "%s%d(sf_this, sf_in, sf_output, sf_position)", variable,
                       number);
    else
        quote(draft, "value", number, result->value);
    sf_text_add(&draft->body, ";\n");
}

static void check_value(sf_draft *draft, const sf_result *result, int number)
{
    const char *test = result->check == SF_CHECK_RANGE      ? "SF_EQUALS_INTEGER"
                       : sf_is_floating(result->value_type) ? "SF_KEEPS_INTEGER"
                                                            : "SF_EQUALS_REAL";
    declare_value(draft, number, witness_type(result), "sf_witness");
    sf_text_format(&draft->body,
                   "if (!%s(%s, sf_value, sf_witness)) sf_reject_value(sf_this, %d);\n", test,
                   sf_type(result->value_type)->name, number);
}

/* A selection of an input in its own type keeps even a NaN's sign and payload. */
static bool copies_bits(const sf_problem *problem, const sf_result *result)
{
    const samefold_type type = problem->operands[result->output].layout.type;
    return problem->kind == SAMEFOLD_SELECT && result->value_operand >= 0 &&
           type == problem->operands[result->value_operand].layout.type &&
           type == result->value_type && type != SAMEFOLD_BOOL;
}

static void add_value(sf_draft *draft, const sf_result *result, int number)
{
    sf_text *body = &draft->body;
    const int fold = draft->job->folds.of_result[number];
    if (copies_bits(draft->job->problem, result)) {
        sf_text_format(body, "sf_out->sf_array%d = sf_in->sf_array%d;\n", result->output,
                       result->value_operand);
        return;
    }
    if (result->value_as_given) {
        sf_text_format(body, "sf_leaf->sf_fold%d = sf_fold%d_tallied(sf_fold%d_lift(", fold, fold,
                       fold);
        quote(draft, "value", number, result->value);
        sf_text_add(body, ", sf_whole_position(sf_this, sf_position)), 1);\n");
        return;
    }

    sf_text_add(body, "{\n");
    declare_value(draft, number, arithmetic_name(result->value_type), "sf_value");
    if (result->check != SF_NO_CHECK)
        check_value(draft, result, number);

    if (fold < 0)
        store(draft, result, "sf_value", result->value_type);
    else
        sf_text_format(
            body,
            "sf_fold%d_set_leaf(&sf_leaf->sf_fold%d, %s, sf_whole_position(sf_this, sf_position), "
            "sf_this->origin);\n",
            fold, fold,
            convert("sf_value", result->value_type, draft->job->folds.folds[fold].value_type).text);
    sf_text_add(body, "}\n");
}

void sf_add_evaluate(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    sf_text *body = &draft->body;
    if (sf_checks_values(problem))
        sf_include(draft, "parts/elements/checks.cl");
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        if (!evaluates(draft->job, i) || !sf_returns(result->value))
            continue;
        add_value_function(draft, i, arithmetic_name(result->value_type), "sf_value");
        if (result->check != SF_NO_CHECK)
            add_value_function(draft, i, witness_type(result), "sf_witness");
    }

    sf_include_text(draft, "evaluate",
                    "FUNCTION bool sf_evaluate(" ELEMENT_PARAMETERS
                    ", sf_state *sf_leaf, sf_outputs *sf_out)\n{");
    const int mask = sf_find_operand(problem, SF_MASK);
    if (mask >= 0)
        sf_text_format(body, "if (!sf_in->sf_array%d) return false;\n", mask);
    declare_names(draft);
    if (problem->where) {
        sf_text_add(body, "if (!");
        quote(draft, "where", 0, problem->where);
        sf_text_add(body, ") return false;\n");
    }
    if (problem->body)
        add_callers_text(draft, "body", 0, problem->body);
    for (int i = 0; i < problem->result_count; i++)
        if (evaluates(draft->job, i))
            add_value(draft, &problem->results[i], i);
    sf_text_add(body, "return true;\n}\n");
    sf_unbind(draft);
}

/* Combines sf_final, of `type`, with the output's old value, and stores the two. */
static void accumulate(sf_draft *draft, const sf_result *result, int number, samefold_type type)
{
    const samefold_type output = draft->job->problem->operands[result->output].layout.type;
    sf_text_format(&draft->body, "const %s sf_old = sf_load_%s(sf_out->sf_array%d);\n",
                   arithmetic_name(output), sf_type(output)->name, result->output);
    if (result->custom_source) {
        sf_text_format(&draft->body, "const %s sf_both = sf_fold%d_combine(sf_old, sf_final);\n",
                       arithmetic_name(output), draft->job->folds.of_result[number]);
        store(draft, result, "sf_both", output);
        return;
    }
    const sf_fold merger = sf_merger(&draft->job->folds, result);
    /* An integer output's 256 is true, which narrowing it to the fold's byte would lose. */
    const samefold_type merged =
        merger.finish_type == SAMEFOLD_BOOL ? SAMEFOLD_BOOL : merger.value_type;
    sf_text_format(&draft->body, "const %s sf_both = sf_merger%d_pair(%s, %s);\n",
                   arithmetic_name(merger.finish_type), number,
                   convert("sf_old", output, merged).text, convert("sf_final", type, merged).text);
    store(draft, result, "sf_both", merger.finish_type);
}

/* A product takes in the output's old value while its exponent is still held apart. */
static void accumulate_product(sf_draft *draft, const sf_result *result, int fold)
{
    const sf_fold *own = &draft->job->folds.folds[fold];
    const samefold_type output = draft->job->problem->operands[result->output].layout.type;
    sf_text_format(&draft->body,
                   "{\nconst %s sf_old = sf_load_%s(sf_out->sf_array%d);\n"
                   "const %s sf_both = sf_fold%d_finish(sf_fold%d_combine(sf_fold%d_lift(%s, 0), "
                   "sf_root.sf_fold%d%s), 2);\n",
                   arithmetic_name(output), sf_type(output)->name, result->output,
                   arithmetic_name(own->finish_type), fold, fold, fold,
                   convert("sf_old", output, own->value_type).text, fold,
                   own->tallied ? ".total" : "");
    store(draft, result, "sf_both", own->finish_type);
    sf_text_add(&draft->body, "}\n");
}

static void add_finished(sf_draft *draft, const sf_result *result, int number)
{
    sf_text *body = &draft->body;
    const int fold = draft->job->folds.of_result[number];
    const samefold_type output = draft->job->problem->operands[result->output].layout.type;
    samefold_type type = draft->job->folds.folds[fold].finish_type;
    if (result->op == SAMEFOLD_PROD && (result->flags & SAMEFOLD_ACCUMULATE) && !result->finish &&
        sf_is_floating(type)) {
        accumulate_product(draft, result, fold);
        return;
    }
    if (result->custom_source)
        sf_text_format(body, "{\nconst sf_fold%d_result", fold);
    else
        sf_text_format(body, "{\nconst %s", arithmetic_name(type));
    sf_text_format(body, " result = sf_fold%d_conclude(sf_root.sf_fold%d, sf_count);\n", fold,
                   fold);

    /* An expression's value keeps the accumulator's precision until it is stored. */
    if (result->custom_source ||
        (result->finish && (type != SAMEFOLD_F64 || sf_type(output)->kind != SF_REAL)))
        type = output;
    sf_text_format(body, "const %s sf_final = ", arithmetic_name(type));
    quote(draft, "finish", number, result->finish ? result->finish : "result");
    sf_text_add(body, ";\n");
    if (result->flags & SAMEFOLD_ACCUMULATE)
        accumulate(draft, result, number, type);
    else
        store(draft, result, "sf_final", type);
    sf_text_add(body, "}\n");
}

void sf_add_finish(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        if ((result->flags & SAMEFOLD_ACCUMULATE) && !result->custom_source) {
            const sf_fold merger = sf_merger(&draft->job->folds, result);
            char prefix[32];
            snprintf(prefix, sizeof prefix, "sf_merger%d", i);
            sf_add_fold(draft, &merger, prefix);
        }
    }
    sf_include_text(draft, "finish",
                    "FUNCTION void sf_finish(const sf_call *sf_this, sf_state sf_root, "
                    "sf_ordinal sf_count, sf_outputs *sf_out)\n{");
    declare_scalars(draft);
    for (int i = 0; i < problem->result_count; i++)
        if (sf_is_folded(&problem->results[i]))
            add_finished(draft, &problem->results[i], i);
    sf_text_add(&draft->body, "}\n");
}
