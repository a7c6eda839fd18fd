/* Reads a caller's arrays into a problem's operands. */

#include "core/problem/names.h"
#include "core/reader/steps.h"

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

samefold_status sf_add_list(sf_problem *problem, sf_role role, const samefold_array *const *list,
                            uint32_t count, int limit, const char *what)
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

samefold_status sf_add_optional(sf_problem *problem, sf_role role, const samefold_array *given)
{
    return given ? sf_add_operand(problem, role, 0, given) : SAMEFOLD_OK;
}
