/* A header is a magic string, a version, a length, and then a Python dictionary such as
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
 */
#include "npy.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "../arrays/types.h"
#include "../words.h"
#include "dtype.h"
#include "formats.h"

static const char magic[] = "\x93NUMPY";

enum {
    MAGIC_SIZE = sizeof magic - 1,
    LENGTH_START = MAGIC_SIZE + 2,  /* After the version. */
    PREFIX_SIZE = LENGTH_START + 4, /* Enough of a file to tell its header's size. */
    MAX_HEADER_SIZE = 1 << 24,      /* A damaged length must not make the reader take gigabytes. */
    DATA_ALIGNMENT = 64,
    WORD_SIZE = 32 /* Longer than any key or type code. */
};

/* ---- Python's literals ----------------------------------------------------------------------- */

typedef struct cursor {
    const unsigned char *next;
    const unsigned char *end;
} cursor;

/* The next character, or 0 at the end. */
static int peek(const cursor *text)
{
    return text->next < text->end ? *text->next : 0;
}

static void skip_spaces(cursor *text)
{
    while (isspace(peek(text)))
        text->next++;
}

/* Consumes `token` if it comes next. */
static bool take(cursor *text, const char *token)
{
    skip_spaces(text);
    const size_t length = strlen(token);
    if ((size_t)(text->end - text->next) < length || memcmp(text->next, token, length) != 0)
        return false;
    text->next += length;
    return true;
}

/* Consumes a short quoted string of printable characters. */
static bool take_word(cursor *text, char word[WORD_SIZE])
{
    take(text, "u"); /* Python 2's prefix. */
    if (!take(text, "'") && !take(text, "\""))
        return false;
    const int quote = text->next[-1];
    for (size_t length = 0; length < WORD_SIZE && isprint(peek(text)); length++) {
        const int character = *text->next++;
        word[length] = (char)(character == quote ? 0 : character);
        if (character == quote)
            return true;
    }
    return false;
}

static bool take_extent(cursor *text, int64_t *extent)
{
    skip_spaces(text);
    if (!isdigit(peek(text)))
        return false;
    for (*extent = 0; isdigit(peek(text)); text->next++) {
        if (__builtin_mul_overflow(*extent, 10, extent) ||
            __builtin_add_overflow(*extent, peek(text) - '0', extent))
            return false;
    }
    take(text, "L"); /* Python 2's suffix. */
    return true;
}

/* Consumes the comma after an item, which the last one before `closer` may lack. */
static bool take_separator(cursor *text, char closer)
{
    return take(text, ",") || peek(text) == closer;
}

/* ---- The dictionary -------------------------------------------------------------------------- */

static outcome damaged(const char *part)
{
    return REFUSE("the header's %s is damaged", part);
}

static outcome parse_type(cursor *text, npy_header *header)
{
    char word[WORD_SIZE] = "";
    const bool is_list = take(text, "[") || take(text, "(") || take(text, "{");
    if (!is_list && (!take_word(text, word) || !word[0]))
        return damaged("type");
    if (is_list || strchr(word, ','))
        return REFUSE("holds records (a structured type); save each field as an array of its own, "
                      "as in numpy.save('a.npy', array['a'])");
    header->type = dtype_find(word, &header->swapped);
    return header->type ? DONE : dtype_refuse(word);
}

static outcome parse_order(cursor *text, npy_header *header)
{
    header->column_major = take(text, "True");
    return header->column_major || take(text, "False") ? DONE : damaged("order");
}

static outcome parse_shape(cursor *text, npy_header *header)
{
    if (!take(text, "("))
        return damaged("shape");
    for (header->rank = 0; !take(text, ")"); header->rank++) {
        int64_t extent;
        if (!take_extent(text, &extent) || !take_separator(text, ')'))
            return damaged("shape");
        if (header->rank == SAMEFOLD_MAX_RANK)
            return REFUSE("its rank is above the limit of %d", SAMEFOLD_MAX_RANK);
        header->shape[header->rank] = extent;
    }
    return DONE;
}

static const struct {
    const char *key;
    outcome (*parse)(cursor *text, npy_header *header);
} entries[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};

static outcome parse_entry(cursor *text, npy_header *header, bool *seen)
{
    char key[WORD_SIZE];
    if (!take_word(text, key) || !take(text, ":"))
        return damaged("dictionary");
    for (size_t i = 0; i < LENGTH(entries); i++) {
        if (strcmp(key, entries[i].key) == 0 && !seen[i]) {
            seen[i] = true;
            return entries[i].parse(text, header);
        }
    }
    return REFUSE("the header has the unknown or repeated key '%s'", key);
}

static outcome parse_dictionary(cursor *text, npy_header *header)
{
    bool seen[LENGTH(entries)] = {false};
    if (!take(text, "{"))
        return damaged("dictionary");
    while (!take(text, "}")) {
        TRY(parse_entry(text, header, seen));
        if (!take_separator(text, '}'))
            return damaged("dictionary");
    }
    for (size_t i = 0; i < LENGTH(entries); i++) {
        if (!seen[i])
            return REFUSE("the header lacks the key '%s'", entries[i].key);
    }
    /* A length that is too great would otherwise shift the data. */
    skip_spaces(text);
    return text->next == text->end ? DONE : damaged("padding");
}

/* ---- The whole header ------------------------------------------------------------------------ */

static outcome truncated(void)
{
    return REFUSE("is truncated within its header");
}

/* Version 1 has a length of two bytes, and the later ones of four. */
static size_t dictionary_start(int version)
{
    return LENGTH_START + (version == 1 ? 2 : 4);
}

outcome npy_header_size(const void *bytes, size_t size, size_t *header_size)
{
    const unsigned char *prefix = bytes;
    if (size == 0)
        return REFUSE("is empty, so not an .npy file");
    if (memcmp(prefix, magic, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0)
        return refuse_format(bytes, size);
    if (size < PREFIX_SIZE)
        return truncated();

    const int version = prefix[MAGIC_SIZE];
    const int revision = prefix[MAGIC_SIZE + 1];
    if (version < 1 || version > 3 || revision != 0)
        return REFUSE("has the unknown .npy version %d.%d", version, revision);

    const size_t start = dictionary_start(version);
    size_t length = 0;
    for (size_t i = start; i > LENGTH_START; i--)
        length = length << 8 | prefix[i - 1];
    if (length > MAX_HEADER_SIZE || start + length < PREFIX_SIZE)
        return damaged("length");
    *header_size = start + length;
    return DONE;
}

outcome npy_parse(const void *bytes, size_t size, npy_header *header)
{
    const unsigned char *file = bytes;
    *header = (npy_header){0};
    TRY(npy_header_size(bytes, size, &header->size));
    if (header->size > size)
        return truncated();
    cursor text = {file + dictionary_start(file[MAGIC_SIZE]), file + header->size};
    TRY(parse_dictionary(&text, header));
    return dense_size(header->type, header->rank, header->shape, &header->data_size);
}

size_t npy_format(const samefold_array *array, char bytes[NPY_MAX_WRITTEN_SIZE])
{
    const size_t start = dictionary_start(1);
    char *end = bytes + start;
    const shape_text shape = format_shape(array);
    const dtype_text type = dtype_format(array->type);
    end += sprintf(end, "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", type.text,
                   is_column_major(array) ? "True" : "False", shape.text);
    while ((end + 1 - bytes) % DATA_ALIGNMENT != 0)
        *end++ = ' ';
    *end++ = '\n';

    const size_t length = (size_t)(end - bytes) - start;
    const unsigned char version_and_length[] = {1, 0, length & 0xff, length >> 8};
    memcpy(bytes, magic, MAGIC_SIZE);
    memcpy(bytes + MAGIC_SIZE, version_and_length, sizeof version_and_length);
    return start + length;
}
