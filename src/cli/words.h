/* The small pieces of text that commands and case lists are made of. */
#ifndef CLI_WORDS_H
#define CLI_WORDS_H

#include <stdbool.h>

#include "failure.h"

/* The type that the first `length` characters name, or SAMEFOLD_NO_TYPE. */
samefold_type find_type(const char *name, size_t length);

/* An unknown name is refused with a list of the known ones. */
outcome parse_type_name(const char *name, samefold_type *type);
outcome parse_op_name(const char *name, samefold_op *op);
outcome parse_order_name(const char *name, samefold_order *order);

/* A whole number from 0 to `limit`. */
outcome parse_count(const char *text, int64_t limit, int64_t *count);

/* Axes or extents. */
typedef struct integer_list {
    int length;
    int64_t items[SAMEFOLD_MAX_RANK];
} integer_list;

/* The list may be empty, and may end with a separator. */
outcome parse_integers(const char *text, char separator, integer_list *list);

/* As Python writes a tuple: "()", "(3,)" or "(2, 3)". */
typedef struct shape_text {
    char text[SAMEFOLD_MAX_RANK * sizeof "9223372036854775807, "];
} shape_text;
shape_text format_shape(const samefold_array *view);

/* Prints `text` as a JSON string. */
void print_json_string(const char *text);

#endif
