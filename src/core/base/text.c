#include "core/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for `length` more bytes and a NUL. */
static bool reserve(sf_text *text, size_t length)
{
    if (text->failed)
        return false;
    if (length < text->capacity - text->length)
        return true;
    const size_t capacity = 2 * (text->length + length) + 512;
    char *data = realloc(text->data, capacity);
    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void sf_text_append(sf_text *text, const void *bytes, size_t length)
{
    if (!reserve(text, length))
        return;
    if (length > 0)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void sf_text_add(sf_text *text, const char *string)
{
    sf_text_append(text, string, strlen(string));
}

void sf_text_format(sf_text *text, const char *format, ...)
{
    /* The first attempt uses the room at hand, and tells how much a second needs. */
    for (size_t needed = 0; reserve(text, needed);) {
        const size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(text->data + text->length, room, format, arguments);
        va_end(arguments);
        text->failed = length < 0;
        needed = (size_t)length;
        if (needed < room) {
            text->length += needed;
            return;
        }
    }
}

bool sf_text_equal(const sf_text *a, const sf_text *b)
{
    return a->length == b->length && (a->length == 0 || memcmp(a->data, b->data, a->length) == 0);
}

void sf_text_free(sf_text *text)
{
    free(text->data);
    *text = (sf_text){0};
}

const char *sf_next_line(const char *line)
{
    const size_t length = strcspn(line, "\n");
    return line + length + (line[length] == '\n');
}
