#include "core/source/functions.h"

#include <string.h>

#include "core/problem/functions.h"
#include "core/problem/names.h"
#include "core/text/macros.h"

enum { PREFIX_LENGTH = sizeof "f32_" - 1 };

static sf_token without_first(sf_token word, size_t count)
{
    return (sf_token){SF_WORD, word.start + count, word.length - count};
}

/* Whether `source` gives a word such as f32_sin a meaning of its own. There are no variables
 * outside functions, so outside braces and directives the word can only be being declared. */
static bool defines(const char *source, sf_token word)
{
    const sf_token suffix = without_first(word, PREFIX_LENGTH - 1);
    const char *directive_end = source;
    int depth = 0;
    sf_token before = {SF_END_OF_TEXT, "", 0};
    SF_EACH_TOKEN (token, source) {
        if (sf_token_is(token, "#"))
            directive_end = sf_end_of_directive(token.start);
        const bool is_code = token.start >= directive_end;
        if (is_code)
            depth += sf_token_is(token, "{") - sf_token_is(token, "}");
        if (sf_same_token(token, word) && (is_code ? depth == 0 : sf_token_is(before, "define")))
            return true;
        /* A macro may define it for several types, as type##_sin. */
        if (sf_same_token(token, suffix) && sf_token_is(before, "##"))
            return true;
        before = token;
    }
    return false;
}

static bool is_callers(const sf_problem *problem, sf_token word)
{
    bool found = defines(problem->source, word);
    for (int i = 0; i < problem->result_count; i++)
        found = found || defines(problem->results[i].custom_source, word);
    return found;
}

static bool has_instance(const sf_spec *spec, sf_file file, int bits)
{
    for (const sf_entry *entry = spec->entries; entry < spec->entries + spec->count; entry++)
        if (entry->kind == SF_INSTANCE_ENTRY && entry->name == (int)file && entry->instance == bits)
            return true;
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): the build has checked that no file needs itself. */
static void instantiate(sf_spec *spec, sf_file file, int bits)
{
    if (has_instance(spec, file, bits))
        return;
    SF_INSTANTIATE(spec, file, bits, SF_WITH(real, bits == 32 ? SAMEFOLD_F32 : SAMEFOLD_F64),
                   SF_WITH(real_bits, bits == 32 ? SAMEFOLD_U32 : SAMEFOLD_U64),
                   SF_WITH(SF_BITS, bits));
    for (int i = 0; i < sf_files[file].need_count; i++)
        instantiate(spec, sf_files[file].needs[i].file, bits);
}

static void add_function(sf_spec *spec, const sf_function *function, int bits)
{
    instantiate(spec, function->file, bits);
    sf_text_format(sf_spec_write(spec, function->file, bits), "#define f%d_%s %s%d_%s\n", bits,
                   function->name, sf_files[function->file].prefix, bits, function->name);
}

/* The first word from `from` on that starts with f32_ or f64_, or NULL. Every plan asks, so this
 * does not split the text into tokens. A word in a comment therefore counts, which does no harm. */
static const char *find_prefix(const char *text, const char *from)
{
    for (const char *at = from; (at = strchr(at, 'f')); at++)
        if ((strncmp(at, "f32_", PREFIX_LENGTH) == 0 || strncmp(at, "f64_", PREFIX_LENGTH) == 0) &&
            (at == text || !sf_is_word_character(at[-1])))
            return at;
    return NULL;
}

void sf_add_functions(sf_spec *spec, const sf_problem *problem, bool has_fp64)
{
    bool settled[2][SF_FUNCTIONS] = {0};
    const char *text;
    for (int cursor = 0; (text = sf_next_text(problem, &cursor));) {
        for (const char *at = text; (at = find_prefix(text, at)); at++) {
            const sf_token word = sf_first_token(at);
            const bool is_f64 = at[1] == '6';
            const sf_function *function = sf_function_named(without_first(word, PREFIX_LENGTH));
            if (!function || function->file == SF_NO_FILE || (is_f64 && !has_fp64) ||
                settled[is_f64][function - sf_functions])
                continue;
            settled[is_f64][function - sf_functions] = true;
            if (!is_callers(problem, word))
                add_function(spec, function, is_f64 ? 64 : 32);
        }
    }
}
