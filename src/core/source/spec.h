/* A kernel's specification: the kilobyte or two that decide its text. A planner fills one in, in
 * any order, and assembly.h turns it into text only where no kernel with its identity is loaded.
 *
 * It refers to nothing outside itself, so equal identities always mean equal texts. No call fails
 * aloud: ask sf_spec_failed() at the end. */
#ifndef SF_SPEC_H
#define SF_SPEC_H

#include "core/base/digest.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/source/files.h"

typedef enum sf_entry_kind {
    SF_SETTING_ENTRY,   /* `name` is an sf_setting. */
    SF_INSTANCE_ENTRY,  /* `name` is a template, and `value` counts the parameters that follow. */
    SF_PARAMETER_ENTRY, /* `name` is an sf_setting. */
    SF_FIELD_ENTRY,     /* `name` is an sf_argument, and `value` its length. */
    SF_TEXT_ENTRY       /* `name` is an sf_file, and `value` where its share of `written` starts. */
} sf_entry_kind;

enum { SF_NO_INSTANCE = -1 };

/* It has no padding, so its bytes can be hashed. */
typedef struct sf_entry {
    int16_t kind;
    int16_t instance;
    int32_t name;
    int64_t value;
} sf_entry;

/* All zeros is the empty one. */
typedef struct sf_spec {
    sf_file dialect;
    sf_file main; /* It defines sf_main(). Every other file is there because this one needs it. */
    sf_entry *entries;
    size_t count, capacity;
    sf_text written; /* Its `failed` speaks for the entries too. */
} sf_spec;

/* Gives a macro that kernel files declare as a setting. */
void sf_spec_set(sf_spec *spec, sf_setting setting, int64_t value);

typedef struct sf_parameter {
    sf_setting name;
    int64_t value;
} sf_parameter;
#define SF_WITH(name, value)                                                                       \
    {                                                                                              \
        SF_SETTING_##name, (int64_t)(value)                                                        \
    }

/* Adds an instance of a template, with an SF_WITH() for each of its parameters. */
#define SF_INSTANTIATE(spec, file, instance, ...)                                                  \
    sf_spec_instantiate(spec, file, instance, (const sf_parameter[]){__VA_ARGS__},                 \
                        (int)SF_LENGTH(((const sf_parameter[]){__VA_ARGS__})))
void sf_spec_instantiate(sf_spec *spec, sf_file file, int instance, const sf_parameter *parameters,
                         int count);

/* Adds a field to the struct sf_arguments. It belongs to one array, or to SF_NO_INSTANCE. */
void sf_spec_add_field(sf_spec *spec, sf_argument argument, int array, int length);

/* What is appended to the returned text, until the next call, follows that file or instance. */
sf_text *sf_spec_write(sf_spec *spec, sf_file file, int instance);

/* Appends text that compilers will report errors in under `name`, from line 1. */
void sf_add_named_text(sf_text *text, const char *name, const char *added);

static inline bool sf_spec_failed(const sf_spec *spec)
{
    return spec->written.failed;
}

sf_digest sf_spec_identity(const sf_spec *spec);
void sf_spec_free(sf_spec *spec);

#endif
