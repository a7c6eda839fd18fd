#include "inputs.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "../arrays/elements.h"
#include "../arrays/reader.h"
#include "../arrays/types.h"
#include "../words.h"

static const char digits[] = "0123456789";

/* [NAME=][TYPE:]REST */
typedef struct parts {
    size_t name_length;
    const char *value; /* All that follows the name. */
    samefold_type type;
    const char *rest;
} parts;

static parts split(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    const bool named = length > 0 && text[length] == '=';
    parts found = {.name_length = named ? length : 0, .value = named ? text + length + 1 : text};

    const char *colon = strchr(found.value, ':');
    found.type = colon ? find_type(found.value, (size_t)(colon - found.value)) : SAMEFOLD_NO_TYPE;
    found.rest = found.type ? colon + 1 : found.value;
    return found;
}

static bool consists_of(const char *text, const char *characters)
{
    return text[0] && !text[strspn(text, characters)];
}

/* The type of a value that names none: bool, i64, f64 or c128, or none if it is not a value. */
static samefold_type literal_type(const char *text)
{
    if (consists_of(text + (text[0] == '-' || text[0] == '+'), digits))
        return SAMEFOLD_I64;
    static const samefold_type types[] = {SAMEFOLD_BOOL, SAMEFOLD_F64, SAMEFOLD_C128};
    for (size_t i = 0; i < LENGTH(types); i++) {
        cli_array trial;
        const outcome parsed = array_parse_scalar(&trial, types[i], text);
        array_release(&trial);
        if (parsed == DONE)
            return types[i];
    }
    return SAMEFOLD_NO_TYPE;
}

static bool is_file(parts text)
{
    return !text.type && (text.name_length == 0 || !literal_type(text.rest));
}

/* "k=i32:5" could be five random numbers or the number 5. Beside a file it is the number, so that
 * real data never meets random data by accident. */
static bool is_scalar(parts text, bool beside_file)
{
    if (text.name_length == 0 || is_file(text))
        return false;
    if (!text.type)
        return true;
    return consists_of(text.rest, digits) ? beside_file : !consists_of(text.rest, "0123456789x");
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

outcome input_open_array(cli_input *self, const char *text, uint64_t seed)
{
    const parts found = split(text);
    self->is_random = found.type && found.name_length == 0;
    self->seed = seed;
    if (self->is_random)
        return concerning(text, describe_random(&self->array, found.type, found.rest));
    return array_read(&self->array, text);
}

static outcome open_scalar(cli_input *self, parts text, samefold_type widest)
{
    samefold_type type = text.type ? text.type : literal_type(text.rest);
    if (!text.type && kind_of(widest) >= KIND_REAL) {
        if (type == SAMEFOLD_F64)
            type = part_type(widest);
        else if (type == SAMEFOLD_C128 && part_type(widest) != SAMEFOLD_F64)
            type = SAMEFOLD_C64;
    }
    return concerning(self->name, array_parse_scalar(&self->array, type, text.rest));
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
            self->arrays[self->array_count++] = &self->items[i].array.view;
        }
    }
    /* The scalars come second because their types can depend on the arrays'. */
    for (int i = 0; i < count; i++) {
        if (self->items[i].is_scalar) {
            TRY(open_scalar(&self->items[i], texts[i], inputs_widest_type(self)));
            self->scalars[self->scalar_count++] = &self->items[i].array.view;
        }
        self->items[i].array.view.name = self->items[i].name;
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
