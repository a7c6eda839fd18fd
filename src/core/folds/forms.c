#include "core/folds/forms.h"

#include "core/problem/types.h"

/* Whether the elements are too narrow for a sum of their squares to leave the fold's range. */
static bool squares_fit(const sf_fold *fold, samefold_type elements)
{
    if (fold->real_type == SAMEFOLD_F64)
        return !sf_is_double(elements) && sf_type(elements)->kind != SF_COMPLEX;
    return sf_is_floating(elements) ? elements == SAMEFOLD_F16 : sf_type(elements)->size <= 4;
}

static unsigned conditions_met(const sf_fold *fold, const sf_circumstances *given)
{
    const sf_type_info *value = sf_type(fold->value_type);
    unsigned met = 0;
    if (!sf_is_floating(fold->value_type))
        met |= SF_IF_INTEGERS;
    if (value->kind == SF_COMPLEX)
        met |= SF_IF_COMPLEX;
    if (fold->result->mixes_integers)
        met |= SF_IF_MIXED;
    if (given->is_private && squares_fit(fold, given->elements))
        met |= SF_IF_SQUARES_FIT;
    if (given->is_private && value->size <= 2 && given->ordinal_size == 4)
        met |= SF_IF_POSITIONS_PACK;
    return met;
}

sf_form sf_choose_form(const sf_fold *fold, const sf_circumstances *circumstances)
{
    const unsigned met = conditions_met(fold, circumstances);
    const sf_form *form = sf_operator(fold->op)->forms;
    while (form->conditions & ~met)
        form++;
    return *form;
}
