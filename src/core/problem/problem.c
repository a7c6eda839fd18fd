/* Simple questions about a problem. */

#include "core/problem/problem.h"

#include <string.h>

#include "core/problem/operators.h"

const char sf_default_name[] = "x";

sf_label sf_operand_label(sf_role role, int number)
{
    static const char *const nouns[] = {
        [SF_INPUT] = "input",         [SF_MASK] = "the mask",    [SF_TABLE] = "table",
        [SF_OFFSETS] = "the offsets", [SF_KEYS] = "the keys",    [SF_GROUPING] = "the grouping",
        [SF_OUTPUT] = "output",       [SF_TEMPORARY] = "result", [SF_COUNT] = "the count",
        [SF_NODES] = "the partial",   [SF_SCALAR] = "scalar",    [SF_POSITIONS] = "the positions",
        [SF_EDGES] = "the edges",
    };
    /* Every call labels its arrays, so this avoids snprintf. Lists are shorter than 100. */
    sf_label label = {""};
    const size_t length = strlen(nouns[role]);
    char *end = (char *)memcpy(label.text, nouns[role], length) + length;
    if (sf_is_named(role) || role == SF_OUTPUT || role == SF_TEMPORARY) {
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

bool sf_has_keys(const sf_problem *problem)
{
    return problem->key || problem->grouping || sf_find_operand(problem, SF_KEYS) >= 0 ||
           sf_find_operand(problem, SF_EDGES) >= 0;
}

bool sf_is_grouped(const sf_problem *problem)
{
    return sf_has_keys(problem) || sf_find_operand(problem, SF_OFFSETS) >= 0;
}

bool sf_has_user_code(const sf_problem *problem)
{
    bool found = problem->source || problem->body || problem->where || problem->key;
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        found |= result->custom_source || result->finish || result->value_operand < 0;
    }
    return found;
}

int sf_per_element_count(const sf_problem *problem)
{
    int count = 0;
    for (int i = 0; i < problem->array_count; i++)
        count += sf_is_per_element(problem, &problem->operands[i]);
    return count;
}

bool sf_rounds_once(const sf_result *result)
{
    return result->op != SAMEFOLD_NO_OP &&
           (sf_operator(sf_operator_for(result->op, result->result_type))->traits & SF_ROUNDS_ONCE);
}

bool sf_checks_values(const sf_problem *problem)
{
    for (int i = 0; i < problem->result_count; i++)
        if (problem->results[i].check != SF_NO_CHECK || problem->results[i].reading >= SF_READ_I64)
            return true;
    return false;
}

int64_t sf_element_count(const int64_t *shape, int rank, uint32_t axes)
{
    int64_t count = 1;
    for (int axis = 0; axis < rank; axis++)
        if (axes & SAMEFOLD_AXIS(axis))
            count *= shape[axis];
    return count;
}

bool sf_writes_anything(const sf_problem *problem)
{
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_written(problem->operands[i].role) && problem->operands[i].layout.end > 0)
            return true;
    return false;
}
