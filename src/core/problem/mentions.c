#include "core/problem/mentions.h"

#include <stdlib.h>
#include <string.h>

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
    {SAMEFOLD_U64, "u64 ulong unsigned size_t sizeof ULONG_MAX", "u64_"},
    {SAMEFOLD_I64, "i64 u32 long uint LONG_MIN LONG_MAX UINT_MAX", "i64_ u32_"},
    {SAMEFOLD_I32,
     "bool i8 i16 i32 u8 u16 char short int signed uchar ushort const true false if else for while "
     "do switch case default break continue return abs min max",
     "i8_ i16_ i32_ u8_ u16_"},
};

static samefold_type bound_of(samefold_type type)
{
    if (sf_is_floating(type))
        return sf_is_double(type) ? SAMEFOLD_F64 : SAMEFOLD_F32;
    if (type == SAMEFOLD_U32)
        return SAMEFOLD_I64;
    return sf_type(type)->size == 8 ? type : SAMEFOLD_I32;
}

static bool contains(sf_token token, const char *characters)
{
    for (; *characters; characters++)
        if (memchr(token.start, *characters, token.length))
            return true;
    return false;
}

static samefold_type bound_of_numeral(sf_token numeral)
{
    if (contains(numeral, sf_token_starts(numeral, "0x 0X") ? "pP" : ".eE"))
        return strchr("fF", numeral.start[numeral.length - 1]) ? SAMEFOLD_F32 : SAMEFOLD_F64;
    const uint64_t value = strtoull(numeral.start, NULL, 0);
    const bool is_long = contains(numeral, "lL") || value > UINT32_MAX;
    if (value > INT64_MAX || (is_long && contains(numeral, "uU")))
        return SAMEFOLD_U64;
    return is_long || contains(numeral, "uU") || value > INT32_MAX ? SAMEFOLD_I64 : SAMEFOLD_I32;
}

/* SAMEFOLD_NO_TYPE for a word that only the caller's own text, or the vendor, can define. */
static samefold_type bound_of_word(const sf_problem *problem, sf_token word)
{
    const sf_operand *operand = sf_operand_named(problem, word);
    if (operand)
        return bound_of(operand->layout.type);
    if (sf_is_index(word))
        return SAMEFOLD_I64;
    for (size_t i = 0; i < SF_LENGTH(typed_words); i++)
        if (sf_token_is(word, typed_words[i].words) ||
            sf_token_starts(word, typed_words[i].prefixes))
            return typed_words[i].type;
    return SAMEFOLD_NO_TYPE;
}

/* Whether the source defines a function or a macro of this name. Only the first few unknown calls
 * are looked up, so that a long text takes no more than linear time. */
static bool is_own_function(const sf_problem *problem, sf_token word, int *lookups_left)
{
    if (--*lookups_left < 0)
        return false;
    int depth = 0;
    sf_token before = {0};
    SF_EACH_TOKEN(token, problem->source)
    {
        if (depth == 0 && before.kind == SF_WORD && token.length == word.length &&
            memcmp(token.start, word.start, word.length) == 0)
            return true;
        depth += sf_token_is(token, "{") - sf_token_is(token, "}");
        before = token;
    }
    return false;
}

/* Returns whether the text has a word of unknown meaning. */
static bool gather(sf_mentions *found, const sf_problem *problem, const char *text)
{
    bool unknown = false;
    int lookups_left = 64;
    SF_EACH_TOKEN(token, text)
    {
        samefold_type type = SAMEFOLD_I32;
        if (token.kind == SF_NUMERAL)
            type = bound_of_numeral(token);
        else if (token.kind == SF_WORD)
            type = bound_of_word(problem, token);
        unknown |= type == SAMEFOLD_NO_TYPE;
        /* Nearly all of the vendors' functions give reals. */
        if (type == SAMEFOLD_NO_TYPE && sf_token_is(sf_next_token(token), "(") &&
            !is_own_function(problem, token, &lookups_left))
            type = SAMEFOLD_F32;
        found->widest = type > found->widest ? type : found->widest;

        const sf_operand *operand = sf_operand_named(problem, token);
        found->negative |= sf_token_is(token, "- -= -- ~ i8 i16 char short") ||
                           (operand && sf_type(operand->layout.type)->is_signed);
    }
    return unknown;
}

/* Whether the expression's last operation is a comparison or a logical one. */
static bool is_condition(const char *value)
{
    bool compares = false, joins = false, masks = false;
    int depth = 0;
    SF_EACH_TOKEN(token, value)
    {
        depth += sf_token_is(token, "( [") - sf_token_is(token, ") ]");
        if (depth != 0)
            continue;
        if (sf_token_is(token, "? , = return"))
            return false;
        compares |= sf_token_is(token, "< <= > >= == !=");
        joins |= sf_token_is(token, "&& ||");
        masks |= sf_token_is(token, "& | ^");
    }
    return joins || (compares && !masks);
}

sf_mentions sf_find_mentions(const sf_problem *problem, const char *value)
{
    sf_mentions found = {.widest = SAMEFOLD_I32};
    const bool unknown = gather(&found, problem, value);
    /* A macro can hide an operator. */
    if (is_condition(value) && !(unknown && sf_has_token(problem->source, "#")))
        return (sf_mentions){.widest = SAMEFOLD_BOOL};
    if (unknown) {
        gather(&found, problem, problem->body);
        gather(&found, problem, problem->source);
    }
    return found;
}
