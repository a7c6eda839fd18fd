#include "core/source/spec.h"

#include <stdlib.h>

/* Enough for a pass with two or three arrays. */
enum { FIRST_CAPACITY = 160 };

static bool grow(sf_spec *spec)
{
    const size_t capacity = spec->capacity ? 2 * spec->capacity : FIRST_CAPACITY;
    sf_entry *entries = realloc(spec->entries, capacity * sizeof *entries);
    if (!entries) {
        spec->written.failed = true;
        return false;
    }
    spec->entries = entries;
    spec->capacity = capacity;
    return true;
}

static inline void add_entry(sf_spec *spec, sf_entry_kind kind, int instance, int name,
                             int64_t value)
{
    if (spec->count < spec->capacity || grow(spec))
        spec->entries[spec->count++] = (sf_entry){(int16_t)kind, (int16_t)instance, name, value};
}

void sf_spec_set(sf_spec *spec, sf_setting setting, int64_t value)
{
    add_entry(spec, SF_SETTING_ENTRY, SF_NO_INSTANCE, (int)setting, value);
}

void sf_spec_instantiate(sf_spec *spec, sf_file file, int instance, const sf_parameter *parameters,
                         int count)
{
    add_entry(spec, SF_INSTANCE_ENTRY, instance, (int)file, count);
    for (int i = 0; i < count; i++)
        add_entry(spec, SF_PARAMETER_ENTRY, instance, (int)parameters[i].name, parameters[i].value);
}

void sf_spec_add_field(sf_spec *spec, sf_argument argument, int array, int length)
{
    add_entry(spec, SF_FIELD_ENTRY, array, (int)argument, length);
}

sf_text *sf_spec_write(sf_spec *spec, sf_file file, int instance)
{
    /* A NUL ends the text before. */
    sf_text_append(&spec->written, "", 1);
    add_entry(spec, SF_TEXT_ENTRY, instance, (int)file, (int64_t)spec->written.length);
    return &spec->written;
}

void sf_add_named_text(sf_text *text, const char *name, const char *added)
{
    sf_text_add(text, "\n#line 1 \"");
    sf_text_add(text, name);
    sf_text_add(text, "\"\n");
    sf_text_add(text, added);
    sf_text_add(text, "\n");
}

sf_digest sf_spec_identity(const sf_spec *spec)
{
    const sf_digest files = {spec->dialect, spec->main};
    const sf_digest entries = sf_digest_add(files, spec->entries, spec->count * sizeof(sf_entry));
    return sf_digest_add(entries, spec->written.data, spec->written.length);
}

void sf_spec_free(sf_spec *spec)
{
    free(spec->entries);
    sf_text_free(&spec->written);
    *spec = (sf_spec){0};
}
