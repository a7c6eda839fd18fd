#include "core/source/expressions.h"

#include <stdio.h>

#include "core/problem/chain.h"
#include "core/problem/names.h"
#include "core/problem/text_traits.h"
#include "core/problem/types.h"
#include "core/source/comparisons.h"
#include "core/source/operators.h"
#include "core/source/readings.h"

#define ELEMENT_PARAMETERS                                                                         \
    "sf_call *sf_this, const sf_inputs *sf_in, sf_index sf_output, sf_index sf_position"

typedef struct writer {
    const sf_problem *problem;
    const sf_folds *folds;
    sf_stage stage;
    const char *prefix; /* Of the function's name. */
    bool absorbs;
    bool keeps_nans; /* Of real temporaries. */
    sf_text *text;
} writer;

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

static bool is_real_temporary(const sf_operand *operand)
{
    const samefold_type type = operand->layout.type;
    return operand->role == SF_TEMPORARY && (type == SAMEFOLD_F32 || type == SAMEFOLD_F64);
}

/* Storing a real gives every NaN the same bits, in two instructions. A step that stays in registers
 * can do without that, if nothing could tell. */
static bool keeps_nans(const sf_problem *problem)
{
    for (int i = 0; i < problem->operand_count; i++)
        if (is_real_temporary(&problem->operands[i]))
            return !sf_can_tell_nans_apart(problem);
    return false;
}

static writer make_writer(const sf_problem *problem, const sf_folds *folds, sf_text *text)
{
    return (writer){
        problem,     folds, sf_only_stage(problem), .prefix = "", .keeps_nans = keeps_nans(problem),
        .text = text};
}

/* Rounds `variable`, once, into the result's output. */
static void store(const writer *self, const sf_result *result, const char *variable,
                  samefold_type from)
{
    const sf_operand *output = &self->problem->operands[result->output];
    const samefold_type to = output->layout.type;
    const snippet converted = convert(variable, from, to);
    sf_text_format(self->text, "sf_out->sf_array%d = ", result->output);
    if (self->keeps_nans && is_real_temporary(output))
        sf_text_format(self->text, "%s;\n", converted.text);
    else if (from == SAMEFOLD_F64 && sf_type(to)->arithmetic != to)
        sf_text_format(self->text, "sf_store_%s(sf_round_to_odd(%s));\n", sf_type(to)->name,
                       variable);
    else
        sf_text_format(self->text, "sf_store_%s(%s);\n", sf_type(to)->name, converted.text);
}

/* The caller's text goes on lines of its own, so that errors point into it. This frees `text`. */
static void add_rewritten(const writer *self, const char *field, int number, sf_text *text)
{
    sf_add_named_text(self->text, sf_field_name(field, number).text,
                      text->failed ? "" : text->data);
    self->text->failed |= text->failed;
    sf_text_free(text);
}

static void add_callers_text(const writer *self, const char *field, int number, const char *text)
{
    sf_text safe = {0};
    sf_add_with_safe_comparisons(&safe, self->problem, text);
    add_rewritten(self, field, number, &safe);
}

static void add_callers_value(const writer *self, int number)
{
    sf_text safe = {0};
    sf_add_value_text(&safe, self->problem, number);
    add_rewritten(self, "value", self->problem->results[number].number, &safe);
}

static void quote(const writer *self, const char *field, int number, const char *expression)
{
    sf_text_add(self->text, "(");
    add_callers_text(self, field, number, expression);
    sf_text_add(self->text, ")");
}

static void quote_value(const writer *self, int number)
{
    sf_text_add(self->text, "(");
    add_callers_value(self, number);
    sf_text_add(self->text, ")");
}

static void declare_scalars(const writer *self)
{
    const sf_problem *problem = self->problem;
    for (int i = problem->array_count; i < problem->operand_count; i++) {
        const sf_operand *scalar = &problem->operands[i];
        sf_text_format(self->text, "const %s %s = sf_load_%s(sf_scalar%d_stored(sf_this));\n",
                       arithmetic_name(scalar->layout.type), scalar->name,
                       sf_type(scalar->layout.type)->name, scalar->number);
    }
}

/* A table is a macro, so that it can pass the call along. */
static void define_table(const writer *self, const sf_operand *table, int operand)
{
    char indices[SAMEFOLD_MAX_RANK * 8] = "";
    for (int axis = 0, length = 0; axis < table->layout.rank; axis++)
        length += snprintf(indices + length, sizeof indices - (size_t)length, "%ssf_%d",
                           axis > 0 ? "," : "", axis);
    sf_text_format(self->text, "#define %s(%s) sf_array%d_at(sf_this, %s)\n", table->name, indices,
                   operand, indices);
}

static void forget_tables(const writer *self)
{
    for (int i = 0; i < self->problem->array_count; i++)
        if (self->problem->operands[i].role == SF_TABLE)
            sf_text_format(self->text, "#undef %s\n", self->problem->operands[i].name);
}

/* Declares every name that an element's expressions can use, until forget_tables(). */
static void declare_names(const writer *self)
{
    const sf_problem *problem = self->problem;
    for (int axis = 0; axis < problem->rank; axis++) {
        if (!(self->stage.index_axes & SAMEFOLD_AXIS(axis)))
            continue;
        sf_text_format(self->text, "const i64 index%d = ", axis);
        if (problem->part.cropped)
            sf_text_format(self->text, "sf_this->args.origins[%d] + ", axis);
        if (problem->part.stepped)
            sf_text_format(self->text, "sf_this->args.index_steps[%d] * ", axis);
        sf_text_format(self->text, "sf_array%d_offset(sf_this, sf_output, sf_position);\n",
                       SF_INDEX_TRACK + axis);
    }
    declare_scalars(self);
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *array = &problem->operands[i];
        if ((self->stage.reads >> i & 1) && array->name)
            sf_text_format(self->text, "const %s %s = sf_load_%s(sf_in->sf_array%d);\n",
                           arithmetic_name(array->layout.type), array->name,
                           sf_type(array->layout.type)->name, i);
        else if (array->role == SF_TABLE)
            define_table(self, array, i);
    }
}

/* Whether this result is the one that works out its value: others may share its fold. */
static bool evaluates(const writer *self, int number)
{
    const int fold = self->folds->of_result[number];
    return (self->stage.results >> number & 1) &&
           (fold < 0 || self->folds->folds[fold].result == &self->problem->results[number]);
}

/* A check converts the value a second time, to this type, and compares the two. */
static const char *witness_type(const sf_result *result)
{
    return result->check == SF_CHECK_EXACT && !sf_is_floating(result->value_type) ? "sf_widest_real"
                                                                                  : "i64";
}

/* A value with a return statement becomes a function of its own, for each type that it is given. */
static void add_value_function(const writer *self, int number, const char *type,
                               const char *variable)
{
    sf_text_format(self->text, "FUNCTION %s %s%s%d(" ELEMENT_PARAMETERS ")\n{\n", type,
                   self->prefix, variable, number);
    declare_names(self);
    sf_text_add(self->text, "{");
    add_callers_value(self, number);
    sf_text_add(self->text, "}");
    sf_add_closing_brace(self->text, self->problem->results[number].value);
    forget_tables(self);
}

static void declare_value(const writer *self, int number, const char *type, const char *variable)
{
    const sf_problem *problem = self->problem;
    const sf_result *result = &problem->results[number];
    sf_text_format(self->text, "const %s %s = ", type, variable);
    if (result->value_operand >= 0 && result->check == SF_NO_CHECK)
        sf_text_add(self->text,
                    convert(result->value, problem->operands[result->value_operand].layout.type,
                            result->value_type)
                        .text);
    else if (sf_returns(result->value))
        sf_text_format(self->text, "%s%s%d(sf_this, sf_in, sf_output, sf_position)", self->prefix,
                       variable, number);
    else
        quote_value(self, number);
    sf_text_add(self->text, ";\n");
}

static void check_value(const writer *self, const sf_result *result, int number)
{
    const char *test = result->check == SF_CHECK_RANGE      ? "SF_EQUALS_INTEGER"
                       : sf_is_floating(result->value_type) ? "SF_KEEPS_INTEGER"
                                                            : "SF_EQUALS_REAL";
    declare_value(self, number, witness_type(result), "sf_witness");
    sf_text_format(self->text, "if (!%s(%s, sf_value, sf_witness)) sf_reject_value(sf_this, %d);\n",
                   test, sf_type(result->value_type)->name, result->number);
}

/* A selection of an input in its own type keeps even a NaN's sign and payload. */
static bool copies_bits(const sf_problem *problem, const sf_result *result)
{
    const samefold_type type = problem->operands[result->output].layout.type;
    return problem->kind == SAMEFOLD_SELECT && result->value_operand >= 0 &&
           type == problem->operands[result->value_operand].layout.type &&
           type == result->value_type && type != SAMEFOLD_BOOL;
}

static void add_value(const writer *self, const sf_result *result, int number)
{
    sf_text *body = self->text;
    const int fold = self->folds->of_result[number];
    if (copies_bits(self->problem, result)) {
        sf_text_format(body, "sf_out->sf_array%d = sf_in->sf_array%d;\n", result->output,
                       result->value_operand);
        return;
    }
    if (result->value_as_given) {
        sf_text_format(body, "sf_leaf->sf_fold%d = sf_fold%d_tallied(sf_fold%d_lift(", fold, fold,
                       fold);
        quote_value(self, number);
        sf_text_add(body, ", sf_whole_position(sf_this, sf_position)), 1);\n");
        return;
    }

    sf_text_add(body, "{\n");
    declare_value(self, number, arithmetic_name(result->value_type), "sf_value");
    if (result->check != SF_NO_CHECK)
        check_value(self, result, number);

    if (fold < 0)
        store(self, result, "sf_value", result->value_type);
    else
        sf_text_format(
            body,
            "sf_fold%d_%s(&sf_leaf->sf_fold%d, %s, sf_whole_position(sf_this, sf_position), "
            "sf_this->origin, sf_this->in_run);\n",
            fold, self->absorbs ? "take_in" : "set_leaf", fold,
            convert("sf_value", result->value_type, self->folds->folds[fold].value_type).text);
    sf_text_add(body, "}\n");
}

/* Declares the inlined results that come before `where`, or those that come after it. */
static void add_inlined(const writer *self, bool filtered)
{
    const sf_problem *problem = self->problem;
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        const sf_operand *temporary = &problem->operands[result->output];
        if (!(self->stage.inlined >> i & 1) || result->step.filtered != filtered)
            continue;
        add_value(self, result, i);
        sf_text_format(self->text, "const %s %s = sf_load_%s(sf_out->sf_array%d);\n",
                       arithmetic_name(temporary->layout.type), temporary->name,
                       sf_type(temporary->layout.type)->name, result->output);
    }
}

static void write_evaluate(const writer *self)
{
    const sf_problem *problem = self->problem;
    sf_text *body = self->text;
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        if (!evaluates(self, i) || !sf_returns(result->value))
            continue;
        add_value_function(self, i, arithmetic_name(result->value_type), "sf_value");
        if (result->check != SF_NO_CHECK)
            add_value_function(self, i, witness_type(result), "sf_witness");
    }

    sf_add_named_text(body, "evaluate", "FUNCTION bool");
    sf_text_format(
        body, "%ssf_evaluate(" ELEMENT_PARAMETERS ", sf_state *sf_leaf, sf_outputs *sf_out)\n{\n",
        self->prefix);
    const int mask = sf_find_operand(problem, SF_MASK);
    if (mask >= 0 && (self->stage.reads >> mask & 1))
        sf_text_format(body, "if (!sf_in->sf_array%d) return false;\n", mask);
    declare_names(self);
    add_inlined(self, false);
    if (self->stage.filtered) {
        sf_text_add(body, "if (!");
        quote(self, "where", 0, problem->where);
        sf_text_add(body, ") return false;\n");
    }
    add_inlined(self, true);
    if (self->stage.runs_body)
        add_callers_text(self, "body", 0, problem->body);
    for (int i = 0; i < problem->result_count; i++)
        if (evaluates(self, i) && !(self->stage.inlined >> i & 1))
            add_value(self, &problem->results[i], i);
    sf_text_add(body, "return true;\n}\n");
    forget_tables(self);
}

void sf_write_evaluate(sf_spec *spec, const sf_problem *problem, const sf_folds *folds,
                       bool absorbs)
{
    sf_text *text = sf_spec_write(spec, SF_FILE_PARTS_ELEMENTS_EVALUATE, SF_NO_INSTANCE);
    writer self = make_writer(problem, folds, text);
    self.absorbs = absorbs;
    write_evaluate(&self);
}

void sf_write_key(sf_spec *spec, const sf_problem *problem)
{
    sf_text *text = sf_spec_write(spec, SF_FILE_GROUPS_COMPUTED_KEY, SF_NO_INSTANCE);
    const writer *self =
        &(writer){problem, NULL, sf_only_stage(problem), .prefix = "", .text = text};
    sf_add_named_text(text, "evaluate", "FUNCTION sf_key_value");
    sf_text_add(text, "sf_evaluate_key(" ELEMENT_PARAMETERS ")\n{\n");
    declare_names(self);
    if (!problem->surveyed) {
        /* Devices differ in what they make of a real that no integer type can hold. */
        sf_text_add(text, "if (!(");
        quote(self, "key", 0, problem->key);
        sf_text_add(text, " >= 0 && ");
        quote(self, "key", 0, problem->key);
        sf_text_add(text, " < 0x1p62f)) return SF_NO_KEY;\n");
    }
    sf_text_add(text, "return ");
    quote(self, "key", 0, problem->key);
    sf_text_add(text, ";\n}\n");
    forget_tables(self);
}

/* The fold that combines result i with its output's old value has this number, plus i. */
enum { FIRST_COMBINER = SAMEFOLD_MAX_RESULTS };

/* Combines sf_final, of `type`, with the output's old value, and stores the two. */
static void accumulate(const writer *self, const sf_result *result, int number, samefold_type type)
{
    const samefold_type output = self->problem->operands[result->output].layout.type;
    sf_text_format(self->text, "const %s sf_old = sf_load_%s(sf_out->sf_array%d);\n",
                   arithmetic_name(output), sf_type(output)->name, result->output);
    if (result->custom_source) {
        sf_text_format(self->text, "const %s sf_both = sf_fold%d_combine(sf_old, sf_final);\n",
                       arithmetic_name(output), self->folds->of_result[number]);
        store(self, result, "sf_both", output);
        return;
    }
    const sf_fold combiner = sf_combiner(self->folds, result);
    /* An integer output's 256 is true, which narrowing it to the fold's byte would lose. */
    const samefold_type merged =
        combiner.finish_type == SAMEFOLD_BOOL ? SAMEFOLD_BOOL : combiner.value_type;
    sf_text_format(self->text, "const %s sf_both = sf_fold%d_pair(%s, %s);\n",
                   arithmetic_name(combiner.finish_type), FIRST_COMBINER + number,
                   convert("sf_old", output, merged).text, convert("sf_final", type, merged).text);
    store(self, result, "sf_both", combiner.finish_type);
}

/* A product takes in the output's old value while its exponent is still held apart. */
static void accumulate_product(const writer *self, const sf_result *result, int fold)
{
    const sf_fold *own = &self->folds->folds[fold];
    const samefold_type output = self->problem->operands[result->output].layout.type;
    sf_text_format(self->text,
                   "{\nconst %s sf_old = sf_load_%s(sf_out->sf_array%d);\n"
                   "const %s sf_both = sf_fold%d_finish(sf_fold%d_combine(sf_fold%d_lift(%s, 0), "
                   "sf_root.sf_fold%d%s), 2);\n",
                   arithmetic_name(output), sf_type(output)->name, result->output,
                   arithmetic_name(own->finish_type), fold, fold, fold,
                   convert("sf_old", output, own->value_type).text, fold,
                   own->tallied ? ".total" : "");
    store(self, result, "sf_both", own->finish_type);
    sf_text_add(self->text, "}\n");
}

static void note_doubt(const writer *self, int fold)
{
    if (self->folds->folds[fold].form.estimate_words > 0)
        sf_text_format(self->text, "sf_out->doubtful |= sf_fold%d_is_doubt(result);\n", fold);
}

/* An exact sum takes in the output's old value before anything is rounded. */
static void accumulate_exactly(const writer *self, const sf_result *result, int fold)
{
    const samefold_type type = self->folds->folds[fold].finish_type;
    const samefold_type output = self->problem->operands[result->output].layout.type;
    sf_text_format(self->text,
                   "{\nconst %s sf_old = sf_load_%s(sf_out->sf_array%d);\n"
                   "const %s result = sf_fold%d_finish(sf_fold%d_combine(sf_fold%d_resume(%s), "
                   "sf_root.sf_fold%d), sf_count);\n",
                   arithmetic_name(output), sf_type(output)->name, result->output,
                   arithmetic_name(type), fold, fold, fold, convert("sf_old", output, type).text,
                   fold);
    note_doubt(self, fold);
    store(self, result, "result", type);
    sf_text_add(self->text, "}\n");
}

static void add_finished(const writer *self, const sf_result *result, int number)
{
    sf_text *body = self->text;
    const int fold = self->folds->of_result[number];
    const samefold_type output = self->problem->operands[result->output].layout.type;
    samefold_type type = self->folds->folds[fold].finish_type;
    const bool resumes = (result->flags & SAMEFOLD_ACCUMULATE) && !result->finish;
    if (resumes && result->op == SAMEFOLD_PROD && sf_is_floating(type)) {
        accumulate_product(self, result, fold);
        return;
    }
    if (resumes && sf_rounds_once(result)) {
        accumulate_exactly(self, result, fold);
        return;
    }
    if (result->custom_source)
        sf_text_format(body, "{\nconst sf_fold%d_result", fold);
    else
        sf_text_format(body, "{\nconst %s", arithmetic_name(type));
    sf_text_format(body, " result = sf_fold%d_conclude(sf_root.sf_fold%d, sf_count);\n", fold,
                   fold);
    note_doubt(self, fold);

    /* An expression's value keeps the accumulator's precision until it is stored. */
    if (result->custom_source ||
        (result->finish && (type != SAMEFOLD_F64 || sf_type(output)->kind != SF_REAL)))
        type = output;
    sf_text_format(body, "const %s sf_final = ", arithmetic_name(type));
    if (result->finish)
        quote(self, "finish", result->number, result->finish);
    else
        sf_text_add(body, "result");
    sf_text_add(body, ";\n");
    if (result->flags & SAMEFOLD_ACCUMULATE)
        accumulate(self, result, number, type);
    else
        store(self, result, "sf_final", type);
    sf_text_add(body, "}\n");
}

static void write_finish(const writer *self)
{
    const sf_problem *problem = self->problem;
    sf_add_named_text(self->text, "finish", "FUNCTION void");
    sf_text_format(self->text,
                   "%ssf_finish(const sf_call *sf_this, sf_state sf_root, "
                   "sf_ordinal sf_count, sf_outputs *sf_out)\n{\n",
                   self->prefix);
    declare_scalars(self);
    for (int i = 0; i < problem->result_count; i++)
        if ((self->stage.results >> i & 1) && sf_is_folded(&problem->results[i]))
            add_finished(self, &problem->results[i], i);
    sf_text_add(self->text, "}\n");
}

void sf_write_finish(sf_spec *spec, const sf_problem *problem, const sf_folds *folds)
{
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        if ((result->flags & SAMEFOLD_ACCUMULATE) && !result->custom_source) {
            const sf_fold combiner = sf_combiner(folds, result);
            sf_instantiate_fold(spec, &combiner, FIRST_COMBINER + i, folds->ordinal_size);
        }
    }
    sf_text *text = sf_spec_write(spec, SF_FILE_PARTS_ELEMENTS_FINISH, SF_NO_INSTANCE);
    const writer self = make_writer(problem, folds, text);
    write_finish(&self);
}

void sf_write_stage(sf_spec *spec, const sf_problem *chain, const sf_folds *folds,
                    const sf_stage *stage, int number)
{
    snippet prefix;
    snprintf(prefix.text, sizeof prefix.text, "sf_stage%d_", number);
    sf_spec_instantiate(spec, SF_FILE_PARTS_CHAINS_FORMULAS, number, NULL, 0);
    sf_text *text = sf_spec_write(spec, SF_FILE_PARTS_CHAINS_FORMULAS, number);
    writer self = make_writer(chain, folds, text);
    self.stage = *stage;
    self.prefix = prefix.text;
    write_evaluate(&self);
    write_finish(&self);
}
