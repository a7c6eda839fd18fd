#include "core/source/comparisons.h"

#include "core/problem/names.h"
#include "core/problem/types.h"

/* What binds more loosely than a comparison, or is no part of an expression. */
#define BOUNDARIES "== != & ^ | && || ? : , ; { } = += -= *= /= %= &= ^= |= <<= >>= return else do"

/* From a deeper bracket on, or from a preprocessor directive, the text is left as it is. */
enum { DEEPEST = 64 };

/* The tokens since the last boundary, inside one pair of brackets. */
typedef struct clause {
    const char *start;
    sf_token comparison; /* Its own, outside any inner brackets. */
    bool has_unsigned, has_signed;
    /* It cannot be a macro's argument, or may not be evaluated twice, or has a comparison inside,
     * which the macro would copy again at every level. */
    bool must_stay;
} clause;

typedef struct rewriter {
    sf_text *out;
    const char *copied; /* The text before this is in `out`. */
} rewriter;

static void insert(rewriter *writer, const char *at, const char *text)
{
    sf_text_append(writer->out, writer->copied, (size_t)(at - writer->copied));
    sf_text_add(writer->out, text);
    writer->copied = at;
}

static void close_clause(rewriter *writer, const clause *found, const char *end)
{
    const sf_token comparison = found->comparison;
    if (!comparison.start || found->must_stay || !found->has_unsigned || !found->has_signed)
        return;
    insert(writer, found->start, " SF_COMPARE(");
    insert(writer, comparison.start, ",");
    insert(writer, comparison.start + comparison.length, ",");
    insert(writer, end, ")");
}

/* A function might have effects, and a word beside a value must be a macro for an operator. */
static bool is_opaque(const sf_problem *problem, sf_token word, sf_token next)
{
    if (word.kind != SF_WORD && word.kind != SF_NUMERAL)
        return false;
    return next.kind == SF_WORD || next.kind == SF_NUMERAL ||
           (sf_token_is(next, "(") && !sf_operand_named(problem, word));
}

static void note(clause *current, const sf_problem *problem, sf_token token)
{
    const sf_operand *operand = sf_operand_named(problem, token);
    const sf_type_info *type = operand ? sf_type(operand->layout.type) : NULL;
    if (type && type->kind == SF_INTEGER) {
        current->has_unsigned |= !type->is_signed && type->size >= 4;
        current->has_signed |= type->is_signed;
    }
    current->has_unsigned |= sf_token_is(token, "result");
    current->has_signed |= sf_token_is(token, "-") || sf_is_index(token);
    current->must_stay |=
        sf_token_is(token, "++ -- [") || is_opaque(problem, token, sf_next_token(token));
    if (sf_token_is(token, "< <= > >=")) {
        current->must_stay |= current->comparison.start != NULL;
        current->comparison = token;
    }
}

static void absorb(clause *outer, const clause *inner)
{
    outer->has_unsigned |= inner->has_unsigned;
    outer->has_signed |= inner->has_signed;
    outer->must_stay |= inner->must_stay || inner->comparison.start;
}

void sf_add_with_safe_comparisons(sf_text *out, const sf_problem *problem, const char *text)
{
    rewriter writer = {out, text};
    clause clauses[DEEPEST + 1] = {{.start = text}};
    bool heads_statement[DEEPEST + 1] = {false}; /* The brackets are those of an `if` or a loop. */
    int depth = 0;
    sf_token before = {SF_END_OF_TEXT, text, 0};
    SF_EACH_TOKEN(token, text)
    {
        const char *end = before.start + before.length, *next = token.start + token.length;
        if (sf_token_is(token, "#") || (sf_token_is(token, "(") && depth == DEEPEST)) {
            clauses[depth].must_stay = true;
            break;
        }
        if (sf_token_is(token, "(")) {
            clauses[++depth] = (clause){.start = next};
            heads_statement[depth] = sf_token_is(before, "if for while switch");
        } else if (sf_token_is(token, ")") && depth > 0) {
            close_clause(&writer, &clauses[depth], end);
            absorb(&clauses[depth - 1], &clauses[depth]);
            if (heads_statement[depth--])
                clauses[depth] = (clause){.start = next};
        } else if (sf_token_is(token, BOUNDARIES)) {
            close_clause(&writer, &clauses[depth], end);
            if (depth > 0)
                absorb(&clauses[depth - 1], &clauses[depth]);
            clauses[depth] = (clause){.start = next};
        } else {
            note(&clauses[depth], problem, token);
        }
        before = token;
    }
    if (depth == 0)
        close_clause(&writer, &clauses[0], before.start + before.length);
    sf_text_add(out, writer.copied);
}
