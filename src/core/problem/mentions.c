#include "core/problem/mentions.h"

#include "core/base/numbers.h"
#include "core/problem/names.h"
#include "core/problem/types.h"

_Static_assert(SAMEFOLD_I32 < SAMEFOLD_I64 && SAMEFOLD_I64 < SAMEFOLD_U64 &&
                   SAMEFOLD_U64 < SAMEFOLD_F32 && SAMEFOLD_F32 < SAMEFOLD_F64,
               "the wider of two bounds is the greater");

/* Words that name a type, or whose value has one. */
static const struct {
    samefold_type type;
    const char *words;
    const char *prefixes;
} typed_words[] = {
    {SAMEFOLD_F64, "f64 c128 double HUGE_VAL", "f64_ c128_ DBL_ M_"},
    {SAMEFOLD_F32, "f32 c64 float half INFINITY NAN MAXFLOAT HUGE_VALF", "f32_ c64_ FLT_"},
    {SAMEFOLD_U64, "u64 ulong unsigned size_t sizeof", "u64_"},
    {SAMEFOLD_I64, "i64 long", "i64_"},
    {SAMEFOLD_U32, "u32 uint", "u32_"},
    {SAMEFOLD_I32,
     "bool i8 i16 i32 u8 u16 char short int signed uchar ushort const true false if else for while "
     "do switch case default break continue return abs min max",
     "i8_ i16_ i32_ u8_ u16_"},
};

samefold_type sf_bound_of(samefold_type type)
{
    if (sf_is_floating(type))
        return sf_is_double(type) ? SAMEFOLD_F64 : SAMEFOLD_F32;
    if (type == SAMEFOLD_U32)
        return SAMEFOLD_I64;
    return type == SAMEFOLD_BOOL || sf_type(type)->size == 8 ? type : SAMEFOLD_I32;
}

/* SAMEFOLD_NO_TYPE for a word that only the caller's own text, or the vendor, can define. */
static samefold_type type_of_token(const sf_problem *problem, sf_token token)
{
    if (token.kind != SF_WORD)
        return token.kind == SF_NUMERAL ? sf_type_of_numeral(token) : SAMEFOLD_I32;
    const sf_operand *operand = sf_operand_named(problem, token);
    if (operand)
        return operand->layout.type;
    if (sf_index_axis(token) >= 0)
        return SAMEFOLD_I64;
    for (size_t i = 0; i < SF_LENGTH(typed_words); i++)
        if (sf_token_is(token, typed_words[i].words) ||
            sf_token_starts(token, typed_words[i].prefixes))
            return typed_words[i].type;
    return sf_type_of_limit(token);
}

static void gather(sf_mentions *found, const sf_scope *scope, const char *text)
{
    SF_EACH_TOKEN (token, text) {
        samefold_type type = type_of_token(scope->problem, token);
        /* Nearly all of the vendors' functions give reals. */
        if (!type && sf_token_is(sf_next_token(token), "(") &&
            !sf_find_declaration(&scope->names, token))
            type = SAMEFOLD_F32;
        if (type && sf_bound_of(type) > found->widest)
            found->widest = sf_bound_of(type);
        found->has_unsigned |= type == SAMEFOLD_U32 || type == SAMEFOLD_U64;
        found->has_f64_operand |= type == SAMEFOLD_F64 && sf_operand_named(scope->problem, token);
    }
}

static bool uses_own_name(const sf_scope *scope, const char *text)
{
    SF_EACH_TOKEN (token, text) {
        if (token.kind == SF_WORD &&
            (!type_of_token(scope->problem, token) || sf_find_declaration(&scope->names, token)))
            return true;
    }
    return scope->names.incomplete;
}

sf_mentions sf_find_mentions(const sf_scope *scope, const char *text)
{
    sf_mentions found = {.widest = SAMEFOLD_I32};
    gather(&found, scope, text);
    if (uses_own_name(scope, text)) {
        gather(&found, scope, scope->problem->body);
        gather(&found, scope, scope->problem->source);
    }
    return found;
}
