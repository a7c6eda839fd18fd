#include "inputs.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../arrays/elements.h"
#include "../arrays/types.h"
#include "../files/reader.h"
#include "../words.h"
#include "names.h"

static const char digits[] = "0123456789";

/* [NAME=][TYPE:]REST */
typedef struct parts {
    size_t name_length;
    const char *value; /* All that follows the name. */
    samefold_type type;
    const char *rest;
} parts;

/* The type before the colon, if there is one. A file such as "d:1.npy" goes before NumPy's many
 * spellings of types, but not before Samefold's own. */
static samefold_type type_prefix(const char *text)
{
    const size_t length = strcspn(text, ":");
    const samefold_type type = text[length] ? find_type(text, length) : SAMEFOLD_NO_TYPE;
    if (!type)
        return SAMEFOLD_NO_TYPE;
    const char *own = samefold_type_name(type);
    const bool is_own = strlen(own) == length && strncmp(text, own, length) == 0;
    return is_own || access(text, F_OK) != 0 ? type : SAMEFOLD_NO_TYPE;
}

static parts split(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    const bool named = length > 0 && text[length] == '=';
    parts found = {.name_length = named ? length : 0, .value = named ? text + length + 1 : text};

    found.type = type_prefix(found.value);
    found.rest = found.type ? strchr(found.value, ':') + 1 : found.value;
    return found;
}

static bool consists_of(const char *text, const char *characters)
{
    return text[0] && !text[strspn(text, characters)];
}

static bool is_value_of(samefold_type type, const char *text)
{
    cli_array trial;
    const outcome parsed = array_parse_scalar(&trial, type, text);
    array_release(&trial);
    return parsed == DONE;
}

/* The type of a value that names none: bool, i64, f64 or c128, or none if it is not a value. */
static samefold_type literal_type(const char *text)
{
    if (consists_of(text + (text[0] == '-' || text[0] == '+'), digits))
        return SAMEFOLD_I64;
    static const samefold_type types[] = {SAMEFOLD_BOOL, SAMEFOLD_F64, SAMEFOLD_C128};
    for (size_t i = 0; i < LENGTH(types); i++) {
        if (is_value_of(types[i], text))
            return types[i];
    }
    return SAMEFOLD_NO_TYPE;
}

static bool is_file(parts text)
{
    return !text.type && (text.name_length == 0 || !literal_type(text.rest));
}

/* "k=i32:5" could be five random numbers or the number 5. Beside a file it is the number, so that
 * real data never meets random data by accident. So it is if no array could be that long. */
static bool is_scalar(parts text, bool beside_file)
{
    if (text.name_length == 0 || is_file(text))
        return false;
    if (!text.type)
        return true;
    if (!consists_of(text.rest, digits))
        return !consists_of(text.rest, "0123456789x");
    return beside_file || strtoull(text.rest, NULL, 10) > INT64_MAX / samefold_type_size(text.type);
}

static outcome describe_random(cli_array *self, samefold_type type, const char *text)
{
    if (!consists_of(text, "0123456789x"))
        return REFUSE("'%s' is not a shape such as 1000x4; a scalar needs a name", text);
    integer_list shape;
    TRY(parse_integers(text, 'x', &shape));
    TRY(array_describe(self, type, shape.length, shape.items));
    self->view.memory = SAMEFOLD_DEVICE;
    return DONE;
}

/* Text that names no file may have been meant as a random array or a scalar. */
static outcome read_file(cli_array *self, const char *text)
{
    const outcome result = array_read(self, text);
    if (result == DONE || names_a_file(text))
        return result;
    const char *colon = strchr(text, ':');
    if (colon && consists_of(colon + 1, "0123456789x+-.e") && !strstr(text, ".npz:") &&
        !strchr(text, '/')) {
        char word[64];
        samefold_type unused;
        snprintf(word, sizeof word, "%.*s", (int)(colon - text), text);
        if (parse_type_name(word, &unused) != DONE)
            return REFUSE("%s: no such file, and %s", text, failure_message());
    }
    if (consists_of(text, "0123456789+-*^<.,_() eE"))
        failure_set_message("%s; a scalar is a name and a plain number, as in t=1000 or t=1.5e-3",
                            failure_message());
    return result;
}

outcome input_open_array(cli_input *self, const char *text, uint64_t seed)
{
    const parts found = split(text);
    self->is_random = found.type && found.name_length == 0;
    self->seed = seed;
    if (self->is_random)
        return concerning(text, describe_random(&self->array, found.type, found.rest));
    return read_file(&self->array, text);
}

static outcome open_scalar(cli_input *self, parts text, samefold_type widest)
{
    samefold_type type = text.type ? text.type : literal_type(text.rest);
    if (!text.type && type == SAMEFOLD_I64 && !is_value_of(type, text.rest)) {
        type = SAMEFOLD_U64;
        if (!is_value_of(type, text.rest))
            return REFUSE("%s fits neither i64 nor u64; write %s.0 for the nearest real", text.rest,
                          text.rest);
    }
    if (!text.type && kind_of(widest) >= KIND_REAL) {
        if (type == SAMEFOLD_F64)
            type = part_type(widest);
        else if (type == SAMEFOLD_C128 && part_type(widest) != SAMEFOLD_F64)
            type = SAMEFOLD_C64;
    }
    return array_parse_scalar(&self->array, type, text.rest);
}

static outcome name_input(cli_inputs *self, int position, const char *text, size_t length)
{
    char *name = self->items[position].name;
    if (length > SAMEFOLD_MAX_NAME)
        return REFUSE("%s: a name has at most %d characters", text, SAMEFOLD_MAX_NAME);
    memcpy(name, length ? text : "x", length ? length : 1);
    for (int earlier = 0; earlier < position; earlier++) {
        if (strcmp(self->items[earlier].name, name) == 0)
            return REFUSE("two inputs are called %s; name each, as in a=A.npy b=B.npy", name);
    }
    return DONE;
}

outcome inputs_open(cli_inputs *self, const cli_request *request)
{
    parts texts[MAX_REQUEST_INPUTS];
    bool has_file = false;
    const int count = request->input_count;
    for (int i = 0; i < count; i++) {
        texts[i] = split(request->inputs[i]);
        has_file |= is_file(texts[i]);
        TRY(name_input(self, i, request->inputs[i], texts[i].name_length));
    }
    for (int i = 0; i < count; i++) {
        self->items[i].is_scalar = is_scalar(texts[i], has_file);
        if (!self->items[i].is_scalar) {
            TRY(input_open_array(&self->items[i], texts[i].value, (uint64_t)i + 1));
            self->items[i].array.view.name = self->items[i].name;
            self->arrays[self->array_count++] = &self->items[i].array.view;
        }
    }
    /* The scalars come second because their types can depend on the arrays'. */
    for (int i = 0; i < count; i++) {
        if (self->items[i].is_scalar) {
            TRY(concerning(self->items[i].name,
                           open_scalar(&self->items[i], texts[i], inputs_widest_type(self))));
            self->items[i].array.view.name = self->items[i].name;
            self->scalars[self->scalar_count++] = &self->items[i].array.view;
        }
    }
    return DONE;
}

void inputs_close(cli_inputs *self)
{
    for (size_t i = 0; i < LENGTH(self->items); i++)
        array_release(&self->items[i].array);
}

static size_t width_of(samefold_type type)
{
    const type_kind kind = kind_of(type) == KIND_UNSIGNED ? KIND_SIGNED : kind_of(type);
    return kind * samefold_type_size(SAMEFOLD_C128) + samefold_type_size(type);
}

samefold_type inputs_widest_type(const cli_inputs *self)
{
    samefold_type widest = SAMEFOLD_BOOL;
    for (uint32_t i = 0; i < self->array_count; i++) {
        if (width_of(self->arrays[i]->type) > width_of(widest))
            widest = self->arrays[i]->type;
    }
    return widest;
}
