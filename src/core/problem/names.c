#include "core/problem/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/problem/types.h"
#include "core/text/tokens.h"

#define DIGITS "0123456789"

/* The words of C, CUDA C++, OpenCL C and our own dialect, so that a name works on every device. */
static const char reserved_words[] =
    " auto break case char const continue default do double else enum extern float for goto if"
    " inline int long register restrict return short signed sizeof static struct switch typedef"
    " typeof union unsigned void volatile while alignas alignof and and_eq asm bitand bitor catch"
    " class compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast"
    " explicit export false friend mutable namespace new noexcept not not_eq nullptr operator or"
    " or_eq private protected public reinterpret_cast requires static_assert static_cast template"
    " this thread_local throw true try typeid typename using virtual wchar_t char16_t char32_t xor"
    " xor_eq constant generic global half kernel local pipe read_only read_write write_only uchar"
    " uint ulong ushort size_t vec_step linux unix result COMPLEX FUNCTION GLOBAL INFINITY KERNEL"
    " LOCAL LOCAL_VARIABLE MAXFLOAT NAN NO_UNROLL NULL REAL THIS UNROLL VALUE VECTORISE"
    /* OpenCL's macros that no prefix covers. */
    " CHAR_BIT CHAR_MAX CHAR_MIN FP_ILOGB0 FP_ILOGBNAN HUGE_VAL HUGE_VALF INT_MAX INT_MIN LONG_MAX"
    " LONG_MIN SCHAR_MAX SCHAR_MIN SHRT_MAX SHRT_MIN UCHAR_MAX UINT_MAX ULONG_MAX USHRT_MAX"
    /* A table is a macro, so it would displace a vendor's macro that later kernel code needs. */
    " as_double as_float as_uint as_ulong atomic_add atomic_cmpxchg atomic_max atomic_min clz"
    " defined fabs fma mul_hi popcount sqrt ";

static const char *const reserved_prefixes[] = {"_",    "sf_", "SF_",  "cl_", "CL_",
                                                "CLK_", "M_",  "FLT_", "DBL_"};

bool sf_returns(const char *text)
{
    return sf_has_token(text, "return");
}

const char *sf_next_text(const sf_problem *problem, int *cursor)
{
    enum { OWN_TEXTS = 4, TEXTS_EACH = 3 }; /* The problem's, and then each result's. */
    const char *const own[OWN_TEXTS] = {problem->source, problem->where, problem->body,
                                        problem->key};
    const char *text = NULL;
    for (; !text && *cursor < OWN_TEXTS + TEXTS_EACH * problem->result_count; ++*cursor) {
        if (*cursor < OWN_TEXTS) {
            text = own[*cursor];
            continue;
        }
        const sf_result *result = &problem->results[(*cursor - OWN_TEXTS) / TEXTS_EACH];
        const char *const texts[] = {result->custom_source, result->value, result->finish};
        text = texts[(*cursor - OWN_TEXTS) % TEXTS_EACH];
    }
    return text;
}

/* The axis in a word such as "index2", or -1. */
static long index_axis(const char *word, size_t length)
{
    const size_t stem = strlen("index");
    if (length <= stem || strncmp(word, "index", stem) != 0 ||
        strspn(word + stem, DIGITS) != length - stem)
        return -1;
    return strtol(word + stem, NULL, 10);
}

long sf_index_axis(sf_token word)
{
    return index_axis(word.start, word.length);
}

const sf_operand *sf_operand_named(const sf_problem *problem, sf_token word)
{
    for (int i = 0; i < problem->operand_count && word.kind == SF_WORD; i++)
        if (problem->operands[i].name && sf_token_is(word, problem->operands[i].name))
            return &problem->operands[i];
    return NULL;
}

const sf_operand *sf_key_input(const sf_problem *problem)
{
    const sf_operand *named = sf_operand_named(problem, sf_first_token(problem->key));
    return named && named->role == SF_INPUT && strcmp(named->name, problem->key) == 0 ? named
                                                                                      : NULL;
}

static bool varies_along(const sf_problem *problem, sf_token word, uint32_t axes)
{
    const sf_operand *named = sf_operand_named(problem, word);
    for (int axis = 0; axis < problem->rank; axis++)
        if ((axes & SAMEFOLD_AXIS(axis)) && problem->shape[axis] > 1 &&
            (sf_index_axis(word) == axis || (named && named->strides[axis] != 0)))
            return true;
    return false;
}

bool sf_key_varies_across(const sf_problem *problem)
{
    /* A macro in the source can use any name. */
    const char *const texts[] = {problem->key, problem->source};
    for (size_t i = 0; i < SF_LENGTH(texts); i++) {
        SF_EACH_TOKEN (token, texts[i]) {
            if (sf_token_is(token, "##") || varies_along(problem, token, ~problem->axes))
                return true;
        }
    }
    return false;
}

sf_field sf_field_name(const char *field, int result)
{
    sf_field name;
    snprintf(name.text, sizeof name.text, result > 0 ? "%s of result %d" : "%s", field, result);
    return name;
}

samefold_status sf_check_texts(const sf_problem *problem, sf_text_check *check)
{
    SF_TRY(check(problem->source, "source"));
    SF_TRY(check(problem->where, "where"));
    SF_TRY(check(problem->body, "body"));
    SF_TRY(check(problem->key, "key"));
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        SF_TRY(check(result->custom_source, sf_field_name("operator", i).text));
        SF_TRY(check(result->value, sf_field_name("value", i).text));
        SF_TRY(check(result->finish, sf_field_name("finish", i).text));
    }
    return SAMEFOLD_OK;
}

static bool is_reserved(const char *name)
{
    char word[SAMEFOLD_MAX_NAME + 3];
    snprintf(word, sizeof word, " %s ", name);
    if (strstr(reserved_words, word) || index_axis(name, strlen(name)) >= 0)
        return true;
    for (size_t i = 0; i < SF_LENGTH(reserved_prefixes); i++)
        if (strncmp(name, reserved_prefixes[i], strlen(reserved_prefixes[i])) == 0)
            return true;
    /* A type's name, alone or as the stem of its functions' names. */
    const size_t stem = strcspn(name, "_");
    for (int type = 1; sf_is_type(type); type++) {
        const char *type_name = sf_type((samefold_type)type)->name;
        if (strlen(type_name) == stem && strncmp(name, type_name, stem) == 0)
            return true;
    }
    return false;
}

/* An output's name is its result's. */
static sf_label label_of(const sf_operand *operand)
{
    return sf_operand_label(operand->role == SF_OUTPUT ? SF_TEMPORARY : operand->role,
                            operand->number);
}

static samefold_status check_name(const sf_problem *problem, int position)
{
    const sf_operand *operand = &problem->operands[position];
    const char *name = operand->name;
    if (name == sf_default_name)
        return SAMEFOLD_OK;
    if (!name)
        return SF_REFUSE("%s needs a name", label_of(operand).text);
    const size_t length = strlen(name);
    const sf_token word = sf_first_token(name);
    if (word.kind != SF_WORD || word.length != length)
        return SF_REFUSE("the name of %s, \"%.80s\", is not an identifier", label_of(operand).text,
                         name);
    if (length > SAMEFOLD_MAX_NAME)
        return SF_REFUSE("the name of %s is longer than %d characters", label_of(operand).text,
                         SAMEFOLD_MAX_NAME);
    if (is_reserved(name))
        return SF_REFUSE("the name of %s, \"%s\", is reserved", label_of(operand).text, name);
    for (int other = 0; other < position; other++)
        if (problem->operands[other].name && strcmp(problem->operands[other].name, name) == 0)
            return SF_REFUSE("the name \"%s\" is given twice, to %s and to %s", name,
                             label_of(&problem->operands[other]).text, label_of(operand).text);
    return SAMEFOLD_OK;
}

static samefold_status check_length(const char *text, const char *what)
{
    if (text && strnlen(text, SAMEFOLD_MAX_TEXT + 1) > SAMEFOLD_MAX_TEXT)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED, "%s is longer than the limit of %d bytes", what,
                       SAMEFOLD_MAX_TEXT);
    return SAMEFOLD_OK;
}

/* An index past the rank is left for the compiler to report, with its line and column. */
static samefold_status note_indices(sf_problem *problem, const char *text, const char *what)
{
    SF_TRY(check_length(text, what));
    SF_EACH_TOKEN (token, text) {
        const long axis = index_axis(token.start, token.length);
        if (axis >= 0 && axis < problem->rank)
            problem->index_axes |= SAMEFOLD_AXIS(axis);
    }
    return SAMEFOLD_OK;
}

samefold_status sf_check_names(sf_problem *problem)
{
    for (int i = 0; i < problem->operand_count; i++)
        if (sf_is_named(problem->operands[i].role) || problem->operands[i].name)
            SF_TRY(check_name(problem, i));

    SF_TRY(note_indices(problem, problem->source, "the source"));
    SF_TRY(note_indices(problem, problem->where, "the mask expression"));
    SF_TRY(note_indices(problem, problem->body, "the body"));
    SF_TRY(note_indices(problem, problem->key, "the key"));
    if (problem->key && sf_returns(problem->key))
        return SF_REFUSE("the key may not return: it is one expression, which can call `source`");
    if (problem->body && sf_returns(problem->body))
        return SF_REFUSE("the body may not return: it sets variables for the results' values");
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        SF_TRY(note_indices(problem, result->value, "a result's value"));
        SF_TRY(check_length(result->finish, "a result's finish expression"));
        SF_TRY(check_length(result->custom_source, "an operator's source"));
    }
    return SAMEFOLD_OK;
}
