#include "core/planner/forms.h"

#include "core/base/numbers.h"
#include "core/problem/types.h"

typedef bool condition(const sf_fold *fold, const sf_circumstances *given);

static bool holds_integers(const sf_fold *fold, const sf_circumstances *given)
{
    (void)given;
    return !sf_is_floating(fold->value_type);
}

static bool holds_complex(const sf_fold *fold, const sf_circumstances *given)
{
    (void)given;
    return sf_type(fold->value_type)->kind == SF_COMPLEX;
}

static bool is_mixed(const sf_fold *fold, const sf_circumstances *given)
{
    (void)given;
    return fold->result->mixes_integers;
}

/* Whether the elements are too narrow for a sum of their squares to leave the fold's range. */
static bool squares_fit(const sf_fold *fold, const sf_circumstances *given)
{
    const samefold_type type = given->elements;
    if (!given->is_private)
        return false;
    if (fold->real_type == SAMEFOLD_F64)
        return !sf_is_double(type) && sf_type(type)->kind != SF_COMPLEX;
    return sf_is_floating(type) ? type == SAMEFOLD_F16 : sf_type(type)->size <= 4;
}

static bool integer_squares_fit(const sf_fold *fold, const sf_circumstances *given)
{
    return holds_integers(fold, given) && squares_fit(fold, given);
}

static bool positions_pack(const sf_fold *fold, const sf_circumstances *given)
{
    return given->is_private && sf_type(fold->value_type)->size <= 2 && given->ordinal_size == 4;
}

#define OP(name) (1U << SAMEFOLD_##name)

/* The first row that applies wins. */
// clang-format off
static const struct {
    unsigned operators;
    condition *applies;
    sf_form form;
} special_forms[] = {
    {OP(PROD),                holds_integers,      {"prod_integer", .values = 1}},
    {OP(PROD),                holds_complex,       {"prod_complex", .values = 1, .exponents = 2}},
    {OP(MEAN),                is_mixed,            {"mean_mixed", .reals = 2, .ordinals = 1, .wide_ordinals = true}},
    {OP(MEAN),                holds_integers,      {"mean_plain", .values = 1}},
    {OP(MEAN),                squares_fit,         {"mean_plain", .values = 1}},
    {OP(VAR) | OP(STD),       integer_squares_fit, {"variance", .values = 1, .reals = 2, .ordinals = 1, .scales = 1}},
    {OP(VAR) | OP(STD),       squares_fit,         {"variance", .values = 2, .reals = 1, .ordinals = 1, .scales = 1}},
    {OP(VAR) | OP(STD),       holds_integers,      {"variance", .values = 1, .reals = 3, .ordinals = 1, .scales = 2}},
    {OP(ARGMIN) | OP(ARGMAX), positions_pack,      {"arg_packed", .ordinals = 2}},
    {OP(NORM2),               squares_fit,         {"norm2_plain", .reals = 1}},
};
// clang-format on

sf_form sf_choose_form(const sf_fold *fold, const sf_circumstances *circumstances)
{
    for (size_t i = 0; i < SF_LENGTH(special_forms); i++)
        if ((special_forms[i].operators >> fold->op & 1) &&
            special_forms[i].applies(fold, circumstances))
            return special_forms[i].form;
    return sf_operator(fold->op)->form;
}
