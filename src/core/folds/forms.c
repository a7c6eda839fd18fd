#include "core/folds/forms.h"

#include <float.h>

#include "core/problem/types.h"

/* The elements in an exact sum whose estimate is one f64, and in a short sum. */
enum { LONGEST_IN_ONE_F64 = 1 << 12, SHORT_SUM = 1 << 8 };

/* Whether the elements are too narrow for a sum of their squares to leave the fold's range. */
static bool squares_fit(const sf_fold *fold, samefold_type elements)
{
    if (fold->real_type == SAMEFOLD_F64)
        return !sf_is_double(elements) && sf_type(elements)->kind != SF_COMPLEX;
    return sf_is_floating(elements) ? elements == SAMEFOLD_F16 : sf_type(elements)->size <= 4;
}

/* The error of a longer sum would leave results in doubt too often. But every f16 is a multiple of
 * 2^-24, so their sums are exact until they are far beyond that type's range. */
static bool f64_is_ample(const sf_fold *fold, const sf_circumstances *given)
{
    return fold->real_type == SAMEFOLD_F32 && sf_is_floating(fold->value_type) &&
           (given->longest <= LONGEST_IN_ONE_F64 || given->elements == SAMEFOLD_F16);
}

/* The conditions that elements meet by being integers. */
static unsigned integer_conditions(const sf_fold *fold, const sf_circumstances *given)
{
    const int bits = 8 * sf_type(given->elements)->size;
    const int digits = fold->real_type == SAMEFOLD_F64 ? DBL_MANT_DIG : FLT_MANT_DIG;
    unsigned met = 0;
    if (bits <= 16)
        met |= SF_IF_UP_TO_16;
    if (bits <= 32)
        met |= SF_IF_UP_TO_32;
    if (given->is_private && bits <= digits && given->longest <= INT64_C(1) << (digits - bits))
        met |= SF_IF_SUM_IS_WHOLE;
    if (given->is_private && 2 * bits <= digits &&
        given->longest <= INT64_C(1) << (digits - 2 * bits))
        met |= SF_IF_SQUARES_ARE_WHOLE;
    return met;
}

static unsigned conditions_met(const sf_fold *fold, const sf_circumstances *given)
{
    const sf_type_info *value = sf_type(fold->value_type);
    unsigned met = sf_is_floating(given->elements) ? 0 : integer_conditions(fold, given);
    if (!sf_is_floating(fold->value_type))
        met |= SF_IF_INTEGERS;
    if (fold->real_type == SAMEFOLD_F64)
        met |= SF_IF_F64;
    if (value->kind == SF_COMPLEX)
        met |= SF_IF_COMPLEX;
    if (fold->result->mixes_integers)
        met |= SF_IF_MIXED;
    if (given->is_private &&
        (squares_fit(fold, given->elements) || (fold->result->flags & SAMEFOLD_MAY_OVERFLOW)))
        met |= SF_IF_SQUARES_FIT;
    if (given->is_private && value->size <= 2 && given->ordinal_size == 4)
        met |= SF_IF_POSITIONS_PACK;
    if (given->estimates)
        met |= SF_IF_ESTIMATED;
    if (given->is_private)
        met |= SF_IF_FINISHED;
    if (f64_is_ample(fold, given))
        met |= SF_IF_F64_IS_AMPLE;
    if (given->longest <= SHORT_SUM)
        met |= SF_IF_SHORT;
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
