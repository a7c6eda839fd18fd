/* Reads a caller's problem, and answers simple questions about it. */

#include <stdio.h>
#include <string.h>

#include "core/base/structs.h"
#include "core/problem/grouping.h"
#include "core/problem/names.h"
#include "core/problem/reader.h"

const char sf_default_name[] = "x";

sf_label sf_operand_label(sf_role role, int number)
{
    static const char *const nouns[] = {
        [SF_INPUT] = "input",         [SF_MASK] = "the mask",   [SF_TABLE] = "table",
        [SF_OFFSETS] = "the offsets", [SF_KEYS] = "the keys",   [SF_GROUPING] = "the grouping",
        [SF_OUTPUT] = "output",       [SF_COUNT] = "the count", [SF_NODES] = "the partial",
        [SF_SCALAR] = "scalar",
    };
    /* Every call labels its arrays, so this avoids snprintf. Lists are shorter than 100. */
    sf_label label = {""};
    char *end = stpcpy(label.text, nouns[role]);
    if (sf_is_named(role) || role == SF_OUTPUT) {
        *end++ = ' ';
        if (number >= 10)
            *end++ = (char)('0' + number / 10);
        *end = (char)('0' + number % 10);
    }
    return label;
}

int sf_find_operand(const sf_problem *problem, sf_role role)
{
    for (int i = 0; i < problem->operand_count; i++)
        if (problem->operands[i].role == role)
            return i;
    return -1;
}

bool sf_has_user_code(const sf_problem *problem)
{
    bool found = problem->source || problem->body || problem->where;
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        found |= result->custom_source || result->finish || result->value_operand < 0;
    }
    return found;
}

bool sf_checks_values(const sf_problem *problem)
{
    for (int i = 0; i < problem->result_count; i++)
        if (problem->results[i].check != SF_NO_CHECK || problem->results[i].reading >= SF_READ_I64)
            return true;
    return false;
}

samefold_status sf_add_operand(sf_problem *problem, sf_role role, int number,
                               const samefold_array *given)
{
    sf_operand *operand = &problem->operands[problem->operand_count++];
    const sf_label label = sf_operand_label(role, number);
    *operand = (sf_operand){.role = role, .number = number};
    SF_TRY(sf_array_read(given, label.text, &operand->layout, &operand->place, &operand->name));
    if (!sf_is_named(role))
        operand->name = NULL;
    if (role == SF_INPUT && number == 0 && !operand->name)
        operand->name = sf_default_name;
    if (role == SF_TABLE && operand->layout.rank == 0)
        return SF_REFUSE("%s has rank 0; pass it as an input", label.text);
    if (role == SF_SCALAR)
        return sf_scalar_read(&operand->layout, &operand->place, label.text);
    problem->array_count++;
    return SAMEFOLD_OK;
}

static samefold_status add_list(sf_problem *problem, sf_role role,
                                const samefold_array *const *list, uint32_t count, int limit,
                                const char *what)
{
    if (count > (uint32_t)limit)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED, "the problem has %u %s; the limit is %d", count,
                       what, limit);
    if (count > 0 && !list)
        return SF_REFUSE("the problem counts %u %s, but their list is NULL", count, what);
    for (uint32_t i = 0; i < count; i++)
        SF_TRY(sf_add_operand(problem, role, (int)i, list[i]));
    return SAMEFOLD_OK;
}

static samefold_status add_optional(sf_problem *problem, sf_role role, const samefold_array *given)
{
    return given ? sf_add_operand(problem, role, 0, given) : SAMEFOLD_OK;
}

static samefold_status check_kind(const samefold_problem *given)
{
    if (given->kind < SAMEFOLD_REDUCE || given->kind > SAMEFOLD_SELECT)
        return SF_REFUSE("the problem's kind, %d, is not a samefold_kind", given->kind);
    if (given->order < SAMEFOLD_ROW_MAJOR || given->order > SAMEFOLD_MEMORY_ORDER)
        return SF_REFUSE("the problem's order, %d, is not a samefold_order", given->order);
    if (given->flags & ~(uint32_t)(SAMEFOLD_DROP_BAD_KEYS | SAMEFOLD_GENERAL_SCHEDULE))
        return SF_REFUSE("the problem has unknown flags, 0x%x", given->flags);

    if ((given->kind == SAMEFOLD_SEGMENTS) != (given->offsets != NULL))
        return SF_REFUSE("a problem has offsets if, and only if, its kind is SAMEFOLD_SEGMENTS");
    if (given->keys && given->grouping)
        return SF_REFUSE("the problem has both keys and a grouping");
    if ((given->kind == SAMEFOLD_KEYS) != (given->keys || given->grouping))
        return SF_REFUSE(
            "a problem has keys or a grouping if, and only if, its kind is SAMEFOLD_KEYS");
    if (given->count && given->kind != SAMEFOLD_SELECT)
        return SF_REFUSE("only a selection has a count");
    return SAMEFOLD_OK;
}

samefold_status sf_read_inputs(sf_problem *problem, samefold_problem *copy,
                               const samefold_problem *given)
{
    SF_TRY(sf_struct_read(copy, sizeof *copy, SF_SIZE_THROUGH(samefold_problem, rank), given,
                          "the problem"));
    SF_TRY(check_kind(copy));

    /* Operands are cleared as they are added: most of the array is never used. */
    memset(problem, 0, offsetof(sf_problem, operands));
    problem->kind = (samefold_kind)copy->kind;
    problem->order = (samefold_order)copy->order;
    problem->flags = copy->flags;
    problem->grouping = copy->grouping;
    problem->source = copy->source;
    problem->body = copy->body;
    problem->where = copy->where;

    SF_TRY(add_list(problem, SF_INPUT, copy->inputs, copy->input_count, SAMEFOLD_MAX_INPUTS,
                    "inputs"));
    SF_TRY(add_optional(problem, SF_MASK, copy->mask));
    SF_TRY(add_list(problem, SF_TABLE, copy->tables, copy->table_count, SAMEFOLD_MAX_TABLES,
                    "tables"));
    SF_TRY(add_optional(problem, SF_OFFSETS, copy->offsets));
    SF_TRY(add_optional(problem, SF_KEYS, copy->keys));
    SF_TRY(sf_add_grouping(problem));
    return sf_broadcast(problem, copy);
}

samefold_status sf_read_scalars(sf_problem *problem, const samefold_problem *copy)
{
    return add_list(problem, SF_SCALAR, copy->scalars, copy->scalar_count, SAMEFOLD_MAX_SCALARS,
                    "scalars");
}

samefold_status sf_problem_read_block(sf_problem *problem, const samefold_problem *given)
{
    samefold_problem copy;
    SF_TRY(sf_read_inputs(problem, &copy, given));
    SF_TRY(sf_read_results(problem, &copy));
    SF_TRY(add_optional(problem, SF_COUNT, copy.count));
    SF_TRY(sf_read_scalars(problem, &copy));
    SF_TRY(sf_check_shapes(problem));
    SF_TRY(sf_check_grouping(problem));
    SF_TRY(sf_check_names(problem));
    for (int i = 0; i < problem->result_count; i++)
        sf_settle_value_type(problem, &problem->results[i]);
    return SAMEFOLD_OK;
}

samefold_status sf_problem_read(sf_problem *problem, const samefold_problem *given)
{
    SF_TRY(sf_problem_read_block(problem, given));
    return sf_check_position_count(problem,
                                   sf_element_count(problem->shape, problem->rank, problem->axes));
}
