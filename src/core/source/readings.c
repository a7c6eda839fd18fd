#include "core/source/readings.h"

#include "core/problem/inference.h"
#include "core/problem/types.h"
#include "core/source/comparisons.h"

/* One expression that gives the value. */
typedef struct returned {
    const char *start, *end;
    sf_inference is;
    const sf_term *terms;
    size_t term_count;
} returned;

static void copy(sf_text *out, const char *start, const char *end)
{
    sf_text_append(out, start, (size_t)(end - start));
}

static void add_widened(sf_text *out, const returned *value)
{
    const char *copied = value->start;
    for (size_t i = 0; i < value->term_count; i++) {
        const sf_term *term = &value->terms[i];
        if (!term->widened)
            continue;
        copy(out, copied, term->start);
        sf_text_add(out, "(i64)(");
        copy(out, term->start, term->end);
        sf_text_add(out, ")");
        copied = term->end;
    }
    copy(out, copied, value->end);
}

/* The expression with its terms in f32, on one line. */
static void add_estimate(sf_text *out, const returned *value)
{
    size_t next = 0;
    for (sf_token token = sf_first_token(value->start); token.start < value->end;
         token = sf_next_token(token)) {
        const sf_term *term = next < value->term_count ? &value->terms[next] : NULL;
        sf_text_add(out, term && token.start == term->start ? " (f32)(" : " ");
        sf_text_append(out, token.start, token.length);
        if (term && token.start + token.length == term->end) {
            sf_text_add(out, ")");
            next++;
        }
    }
}

/* The arguments of a function that calls sf_has_wrapped(), and its closing bracket. */
static void add_with_estimate(sf_text *out, const sf_result *result, const returned *value)
{
    sf_text_add(out, "(");
    add_widened(out, value);
    sf_text_add(out, "), (");
    /* With no estimate, the value is taken to have the sign of its type. */
    const bool is_signed = result->reading == SF_READ_I64;
    if (value->is.irregular)
        sf_text_add(out, value->is.negative && is_signed ? "0" : "INFINITY");
    else
        add_estimate(out, value);
    sf_text_add(out, "))");
}

static void add_returned(sf_text *out, const sf_problem *problem, int number, const returned *value)
{
    const sf_result *result = &problem->results[number];
    const char *type = sf_type(sf_type(result->value_type)->arithmetic)->name;
    switch (result->reading) {
    case SF_READ_ROUNDED:
        sf_text_add(out, " sf_rounded((");
        add_widened(out, value);
        sf_text_add(out, "))");
        break;
    case SF_READ_SIGNED:
        /* Such a check must see the value before any cast has rounded it. */
        if (result->check == SF_CHECK_EXACT)
            sf_text_add(out, " SF_SIGNED(+, (");
        else
            sf_text_format(out, " SF_SIGNED((%s), (", result->check ? "i64" : type);
        add_widened(out, value);
        sf_text_add(out, "))");
        break;
    case SF_READ_REAL:
        sf_text_format(out, " sf_unwrap_%s(", type);
        add_with_estimate(out, result, value);
        break;
    case SF_READ_I64:
    case SF_READ_U64:
        sf_text_format(out, " (%s)sf_with_sign(sf_this, %d, %d, ",
                       result->reading == SF_READ_I64 ? "i64" : "u64", result->number,
                       result->reading == SF_READ_I64);
        add_with_estimate(out, result, value);
        break;
    default:
        add_widened(out, value);
    }
}

static void add_read(sf_text *out, const sf_problem *problem, int number)
{
    const char *text = problem->results[number].value, *copied = text;
    sf_scope scope;
    sf_scope_make(&scope, problem, text);
    for (returned value = {0}; sf_next_returned(text, &value.start, &value.end);) {
        sf_text terms = {0};
        value.is =
            sf_infer_value(&scope, &problem->results[number], value.start, value.end, &terms);
        value.terms = (const sf_term *)terms.data;
        value.term_count = terms.length / sizeof(sf_term);
        copy(out, copied, value.start);
        add_returned(out, problem, number, &value);
        copied = value.end;
        out->failed |= terms.failed;
        sf_text_free(&terms);
    }
    sf_text_add(out, copied);
}

void sf_add_value_text(sf_text *out, const sf_problem *problem, int number)
{
    if (problem->results[number].reading == SF_READ_AS_C) {
        sf_add_with_safe_comparisons(out, problem, problem->results[number].value);
        return;
    }
    sf_text read = {0};
    add_read(&read, problem, number);
    if (!read.failed)
        sf_add_with_safe_comparisons(out, problem, read.data);
    out->failed |= read.failed;
    sf_text_free(&read);
}

void sf_add_closing_brace(sf_text *out, const char *value)
{
    const char *last = value;
    SF_EACH_TOKEN (token, value) {
        last = token.start + token.length - 1;
    }
    int line = 1, column = 1;
    for (const char *at = value; at < last; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }
    sf_text_format(out, "\n#line %d\n%*s\n", line, column, "}");
}
