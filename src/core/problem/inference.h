/* Works out an expression's C type, which planning needs before any compiler has seen the text. */
#ifndef SF_INFERENCE_H
#define SF_INFERENCE_H

#include "core/problem/problem.h"
#include "core/text/declarations.h"

/* The names that one of a problem's texts can use. */
typedef struct sf_scope {
    const sf_problem *problem;
    sf_declarations names, members;
} sf_scope;

void sf_scope_make(sf_scope *scope, const sf_problem *problem, const char *text);

/* A term is an operand of an expression's outermost +, -, *, &, |, ^, ~, << and ?:, through any
 * brackets: the terms of `a * (b - c / d)` are a, b and `c / d`. Those operators give the same low
 * bits in any wider type, so widening the terms only undoes a wrap. */
typedef struct sf_term {
    const char *start, *end;
    bool widened; /* It is part of u32 arithmetic that can be negative, so it must become an i64. */
} sf_term;

typedef struct sf_inference {
    /* bool, i32, u32, i64, u64 or a floating type. SAMEFOLD_NO_TYPE where that depends on a
     * vendor's function, a pointer or a macro that is more than a bracketed expression. */
    samefold_type type;
    bool negative;  /* A term can be below 0, or a difference that counts as such. */
    bool variable;  /* A term is neither a numeral nor a bool. */
    bool widened;   /* A term is. */
    bool irregular; /* It has effects or bitwise operators, so it has no equivalent in reals. */
    bool unread;    /* It is not an expression, or a macro may hide one of its operators. */
} sf_inference;

/* Reads the tokens that start in [start, end), by C's rules. */
sf_inference sf_infer(const sf_scope *scope, const char *start, const char *end);

/* The same for a result's value, whose terms may be widened. Appends an sf_term for each to
 * `terms`, in order, unless that is NULL. */
sf_inference sf_infer_value(const sf_scope *scope, const sf_result *result, const char *start,
                            const char *end, sf_text *terms);

/* Steps [*start, *end) through the expressions that give a value: its whole text, or what each of
 * its statements returns. Both must be NULL at first. */
bool sf_next_returned(const char *value, const char **start, const char **end);

#endif
