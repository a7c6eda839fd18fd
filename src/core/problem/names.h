/* The little that the library must understand of the caller's names and text. */
#ifndef SF_NAMES_H
#define SF_NAMES_H

#include "core/problem/problem.h"
#include "core/text/brackets.h"
#include "core/text/tokens.h"

/* The first input's name, if it has none. */
extern const char sf_default_name[];

/* Checks the operands' names and the length of every text, and sets `index_axes`. */
samefold_status sf_check_names(sf_problem *problem);

/* Whether `text` has a return statement, which makes it a function's body. */
bool sf_returns(const char *text);

/* Gives each of the caller's texts in turn, from a `cursor` of 0, and then NULL. */
const char *sf_next_text(const sf_problem *problem, int *cursor);

/* The axis in a word such as `index2`, or -1. */
long sf_index_axis(sf_token word);

/* The input, table, scalar or result that a word names, or NULL. */
const sf_operand *sf_operand_named(const sf_problem *problem, sf_token word);

/* The input that the key expression merely names, or NULL. */
const sf_operand *sf_key_input(const sf_problem *problem);

/* Whether the key expression may give one position different keys in different outputs. */
bool sf_key_varies_across(const sf_problem *problem);

/* What errors call one of a result's texts, as in "value of result 1". */
typedef struct sf_field {
    char text[32];
} sf_field;
sf_field sf_field_name(const char *field, int result);

/* Checks each of the problem's texts, up to the first that fails. */
samefold_status sf_check_texts(const sf_problem *problem, sf_text_check *check);

#endif
