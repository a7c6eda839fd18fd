/* A header is a magic string, a version, a length, and then a Python dictionary such as
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
 */
#include "npy.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "../words.h"
#include "types.h"

static const char magic[] = "\x93NUMPY";

enum {
    MAGIC_SIZE = sizeof magic - 1,
    LENGTH_START = MAGIC_SIZE + 2, /* After the version. */
    MAX_HEADER_SIZE = 1 << 24,     /* A damaged length must not make the reader take gigabytes. */
    DATA_ALIGNMENT = 64,
    WORD_SIZE = 32 /* Longer than any key or type code. */
};

/* bf16 has no code. NumPy's extensions save it as two opaque bytes. */
static const char *const type_codes[] = {
    [SAMEFOLD_BOOL] = "b1", [SAMEFOLD_I8] = "i1",  [SAMEFOLD_I16] = "i2",   [SAMEFOLD_I32] = "i4",
    [SAMEFOLD_I64] = "i8",  [SAMEFOLD_U8] = "u1",  [SAMEFOLD_U16] = "u2",   [SAMEFOLD_U32] = "u4",
    [SAMEFOLD_U64] = "u8",  [SAMEFOLD_F16] = "f2", [SAMEFOLD_BF16] = "V2",  [SAMEFOLD_F32] = "f4",
    [SAMEFOLD_F64] = "f8",  [SAMEFOLD_C64] = "c8", [SAMEFOLD_C128] = "c16",
};

static char native_order(void)
{
    const uint16_t one = 1;
    return *(const char *)&one ? '<' : '>';
}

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
    if (take(text, "["))
        return REFUSE("holds records; save each field as an array of its own");
    if (!take_word(text, word) || !word[0])
        return damaged("type");

    const char *code = strchr("<>|=", word[0]) ? word + 1 : word;
    if (code[0] == 'O')
        return REFUSE("holds Python objects, not numbers");
    for (samefold_type type = SAMEFOLD_BOOL; type < LENGTH(type_codes); type++) {
        if (strcmp(code, type_codes[type]) == 0) {
            header->type = type;
            header->swapped =
                strchr("<>", word[0]) && word[0] != native_order() && samefold_type_size(type) > 1;
            return DONE;
        }
    }
    return REFUSE("holds the unsupported type '%s'", word);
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
    if (size >= 2 && memcmp(prefix, "PK", 2) == 0)
        return REFUSE("is an .npz archive; unzip it to get its .npy files");
    if (memcmp(prefix, magic, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0)
        return REFUSE("is not an .npy file");
    if (size < NPY_PREFIX_SIZE)
        return truncated();

    const int version = prefix[MAGIC_SIZE];
    const int revision = prefix[MAGIC_SIZE + 1];
    if (version < 1 || version > 3 || revision != 0)
        return REFUSE("has the unknown .npy version %d.%d", version, revision);

    const size_t start = dictionary_start(version);
    size_t length = 0;
    for (size_t i = start; i > LENGTH_START; i--)
        length = length << 8 | prefix[i - 1];
    if (length > MAX_HEADER_SIZE || start + length < NPY_PREFIX_SIZE)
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
    end += sprintf(end, "{'descr': '%c%s', 'fortran_order': %s, 'shape': %s, }",
                   samefold_type_size(array->type) == 1 ? '|' : native_order(),
                   type_codes[array->type], is_column_major(array) ? "True" : "False", shape.text);
    while ((end + 1 - bytes) % DATA_ALIGNMENT != 0)
        *end++ = ' ';
    *end++ = '\n';

    const size_t length = (size_t)(end - bytes) - start;
    const unsigned char version_and_length[] = {1, 0, length & 0xff, length >> 8};
    memcpy(bytes, magic, MAGIC_SIZE);
    memcpy(bytes + MAGIC_SIZE, version_and_length, sizeof version_and_length);
    return start + length;
}
