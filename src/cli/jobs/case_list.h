/* The table that bench --cases reads: tab-separated text, as an editor or a spreadsheet saves it.
 */
#ifndef CLI_CASE_LIST_H
#define CLI_CASE_LIST_H

#include "../failure.h"

enum { CASE_NAME, CASE_OP, CASE_DTYPE, CASE_SHAPE, CASE_AXES, CASE_FIELD_COUNT };

typedef struct listed_case {
    size_t line;                          /* Counting from 1. */
    const char *fields[CASE_FIELD_COUNT]; /* Only the name can be empty. */
} listed_case;

/* It starts as all zeros, and needs closing even after a failure. */
typedef struct case_list {
    char *text; /* What the fields point into. */
    listed_case *cases;
    size_t count;
} case_list;

/* Both give at least one case. */
outcome case_list_read(case_list *self, const char *path);
outcome case_list_parse(case_list *self, const char *bytes, size_t size);

void case_list_close(case_list *self);

/* Starts the message of a failure with its line. */
outcome at_line(size_t line, outcome result);

#endif
