/* A growing string. Appending never fails aloud: check `failed` once, at the end. */
#ifndef SF_TEXT_H
#define SF_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "core/base/error.h"

/* All zeros is the empty text. Once anything is appended, `data` ends in a NUL. */
typedef struct sf_text {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
} sf_text;

void sf_text_append(sf_text *text, const void *bytes, size_t length);
void sf_text_add(sf_text *text, const char *string);
void sf_text_format(sf_text *text, const char *format, ...) SF_PRINTF(2);
bool sf_text_equal(const sf_text *a, const sf_text *b);
void sf_text_free(sf_text *text);

/* The start of the line after this one, or the end of the string. */
const char *sf_next_line(const char *line);

#endif
