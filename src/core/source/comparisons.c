#include "core/source/comparisons.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/problem/mentions.h"
#include "core/problem/types.h"

/* What binds more loosely than a comparison, or is no part of an expression. */
#define BOUNDARIES "& ^ | && || ? : , ; { } = += -= *= /= %= &= ^= |= <<= >>= return else do case"

enum {
    DEEPEST = 64, /* From a deeper bracket on, the text is left as it is. */
    /* SF_COMPARE() copies its operands' text five times, and so any comparisons inside them. */
    MOST_NESTED = 2
};

/* A comparison whose right operand has not yet ended. */
typedef struct comparison {
    const char *start;
    sf_token mark;
} comparison;

/* The tokens since the last boundary, inside one pair of brackets. */
typedef struct clause {
    comparison equality, order; /* The second binds more tightly. */
    int nested;                 /* The most rewritten comparisons that lie one inside another. */
    bool heads_statement;       /* The brackets are those of an `if` or a loop. */
} clause;

typedef struct rewriter {
    sf_scope scope;
    const char *text;
    bool may_be_unsigned; /* Something of unknown type may be. */
    /* For each byte of the text, what goes before it. */
    struct insertion {
        uint8_t closings, commas, openings;
    } * insertions;
} rewriter;

/* Whether C might take `other`, when it is negative, as unsigned in order to compare it. */
static bool converts(const rewriter *self, sf_inference one, sf_inference other)
{
    const bool may_be_signed =
        !other.type ||
        (other.negative && (other.type == SAMEFOLD_I32 || other.type == SAMEFOLD_I64));
    if (!one.type) /* Two operands of unknown type might be pointers. */
        return self->may_be_unsigned && other.type && may_be_signed;
    return may_be_signed &&
           (one.type == SAMEFOLD_U64 || (one.type == SAMEFOLD_U32 && other.type != SAMEFOLD_I64));
}

static void close_comparison(rewriter *self, clause *current, comparison *found, const char *end)
{
    const sf_token mark = found->mark;
    found->mark.start = NULL;
    if (!mark.start || current->nested >= MOST_NESTED)
        return;
    const sf_inference left = sf_infer(&self->scope, found->start, mark.start);
    const sf_inference right = sf_infer(&self->scope, mark.start + mark.length, end);
    if (left.unread || right.unread ||
        !(converts(self, left, right) || converts(self, right, left)))
        return;
    /* By value `x == -1` could never hold for a u32, so it is a test of the bits. */
    if (sf_token_is(mark, "== !=") && !(left.variable && right.variable))
        return;
    self->insertions[found->start - self->text].openings++;
    self->insertions[mark.start - self->text].commas++;
    self->insertions[mark.start + mark.length - self->text].commas++;
    self->insertions[end - self->text].closings++;
    current->nested++;
}

/* Ends the clause at `end`, and starts the next. `outer` is the clause around its brackets. */
static void close_clause(rewriter *self, clause *current, clause *outer, const char *end,
                         const char *next)
{
    close_comparison(self, current, &current->order, end);
    close_comparison(self, current, &current->equality, end);
    if (outer)
        outer->nested = (int)sf_max(outer->nested, current->nested);
    current->nested = 0;
    current->order.start = current->equality.start = next;
}

/* Of a chain such as `a < b < c`, only the first can need rewriting: it gives a bool. */
static void add_mark(rewriter *self, clause *current, sf_token mark, const char *end)
{
    const bool is_equality = sf_token_is(mark, "== !=");
    comparison *own = is_equality ? &current->equality : &current->order;
    const bool is_chained = own->mark.start || !own->start;
    close_comparison(self, current, &current->order, end);
    if (is_equality) {
        close_comparison(self, current, own, end);
        current->order.start = mark.start + mark.length;
    }
    if (is_chained)
        own->start = NULL;
    else
        own->mark = mark;
}

static void find_comparisons(rewriter *self)
{
    clause clauses[DEEPEST + 1] = {{.equality.start = self->text, .order.start = self->text}};
    clause *current = clauses;
    sf_token before = {SF_END_OF_TEXT, self->text, 0};
    SF_EACH_TOKEN (token, self->text) {
        const char *end = before.start + before.length, *next = token.start + token.length;
        clause *outer = current > clauses ? current - 1 : NULL;
        if (sf_token_is(token, "#") || (sf_token_is(token, "( [") && current == clauses + DEEPEST))
            return;
        if (sf_token_is(token, "( [")) {
            *++current = (clause){.equality.start = next,
                                  .order.start = next,
                                  .heads_statement = sf_token_is(before, "if for while switch")};
        } else if (sf_token_is(token, ") ]") && outer) {
            close_clause(self, current, outer, end, next);
            if (current->heads_statement)
                close_clause(self, outer, NULL, end, next);
            current = outer;
        } else if (sf_token_is(token, BOUNDARIES)) {
            close_clause(self, current, outer, end, next);
        } else if (sf_token_is(token, "< <= > >= == !=")) {
            add_mark(self, current, token, end);
        }
        before = token;
    }
    if (current == clauses)
        close_clause(self, current, NULL, before.start + before.length, NULL);
}

static void repeat(sf_text *out, const char *text, int count)
{
    while (count-- > 0)
        sf_text_add(out, text);
}

void sf_add_with_safe_comparisons(sf_text *out, const sf_problem *problem, const char *text)
{
    /* Most texts compare nothing, and planning should not pay for their types. */
    if (!strpbrk(text, "<>=")) {
        sf_text_add(out, text);
        return;
    }
    const size_t length = strlen(text);
    rewriter self = {.text = text, .insertions = calloc(length + 1, sizeof *self.insertions)};
    if (!self.insertions) {
        out->failed = true;
        return;
    }
    sf_scope_make(&self.scope, problem, text);
    self.may_be_unsigned =
        sf_find_mentions(&self.scope, text).has_unsigned || sf_has_token(text, "result");
    find_comparisons(&self);
    for (size_t i = 0; i <= length; i++) {
        repeat(out, ")", self.insertions[i].closings);
        repeat(out, ",", self.insertions[i].commas);
        repeat(out, " SF_COMPARE(", self.insertions[i].openings);
        sf_text_append(out, text + i, i < length);
    }
    free(self.insertions);
}

bool sf_has_mixed_comparison(const sf_problem *problem, const char *text)
{
    if (!text)
        return false;
    sf_text safe = {0};
    sf_add_with_safe_comparisons(&safe, problem, text);
    const bool differs = safe.length != strlen(text);
    sf_text_free(&safe);
    return differs;
}
