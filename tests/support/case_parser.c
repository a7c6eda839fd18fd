#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "support/cases.h"

/* Cuts `text` at the first separator, and returns what follows it, or NULL if there is none. */
static char *cut(char *text, char separator)
{
    char *end = strchr(text, separator);
    if (!end)
        return NULL;
    *end = '\0';
    return end + 1;
}

static int64_t parse_number(const char *text)
{
    char *end = NULL;
    const int64_t number = strtoll(text, &end, 10);
    if (end == text || *end)
        test_fail("\"%s\" is not a number", text);
    return number;
}

static int parse_list(char *text, char separator, int64_t *numbers)
{
    int count = 0;
    for (char *next = NULL; text && *text; text = next) {
        next = cut(text, separator);
        assert_true(count < SAMEFOLD_MAX_RANK);
        numbers[count++] = parse_number(text);
    }
    return count;
}

const char *test_join(const int64_t *numbers, int count, const char *separator)
{
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = test_format("%s%s%" PRId64, text, i ? separator : "", numbers[i]);
    return text;
}

#define PARSE_CHOICE(text, ...) parse_choice(text, (const char *const[]){__VA_ARGS__, NULL})
static int parse_choice(const char *text, const char *const *choices)
{
    for (int i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0)
            return i;
    }
    test_fail("\"%s\" is not among the choices", text);
}

static samefold_type parse_type(const char *text)
{
    for (samefold_type type = 1; samefold_type_name(type); type++) {
        if (strcmp(text, samefold_type_name(type)) == 0)
            return type;
    }
    test_fail("\"%s\" is not a type", text);
}

static samefold_op parse_op(const char *text)
{
    for (samefold_op op = 1; samefold_op_name(op); op++) {
        if (strcmp(text, samefold_op_name(op)) == 0)
            return op;
    }
    test_fail("\"%s\" is not an operator", text);
}

static void parse_results(test_case *parsed, char *text)
{
    for (char *next = NULL; text; text = next) {
        next = cut(text, ',');
        const char *output = cut(text, ':');
        assert_true(parsed->result_count < SAMEFOLD_MAX_RESULTS);
        const bool positions = strcmp(text, "positions") == 0;
        parsed->select = positions || strcmp(text, "select") == 0;
        const samefold_op op = parsed->select ? SAMEFOLD_NO_OP : parse_op(text);
        samefold_type usual = positions ? SAMEFOLD_I64 : parsed->type;
        if (!parsed->select)
            usual = samefold_default_type(op, parsed->type);
        parsed->positions[parsed->result_count] = positions;
        parsed->ops[parsed->result_count] = op;
        parsed->output_types[parsed->result_count++] = output ? parse_type(output) : usual;
    }
}

static uint32_t parse_axes(char *text)
{
    int64_t list[SAMEFOLD_MAX_RANK];
    uint32_t axes = 0;
    for (int count = parse_list(text, ',', list); count > 0; count--)
        axes |= SAMEFOLD_AXIS(list[count - 1]);
    return axes;
}

static const int64_t *parse_strides(char *text, int rank)
{
    int64_t *strides = test_allocate(SAMEFOLD_MAX_RANK * sizeof *strides);
    assert_int_equal(parse_list(text, ',', strides), rank);
    return strides;
}

static void parse_switch(test_case *parsed, const char *word)
{
    const struct {
        const char *word;
        bool *field;
        uint32_t result_flag;
    } switches[] = {
        {"skip-nan", NULL, SAMEFOLD_SKIP_NAN},
        {"accumulate", NULL, SAMEFOLD_ACCUMULATE},
        {"exclusive", NULL, SAMEFOLD_EXCLUSIVE},
        {"scan", &parsed->scan, 0},
        {"in-place", &parsed->in_place, 0},
        {"mask", &parsed->mask, 0},
        {"drop", &parsed->drop, 0},
        {"prepared", &parsed->prepared, 0},
        {"keep", &parsed->keep, 0},
        {"scatter", &parsed->scatter, 0},
        {"tight", &parsed->tight, 0},
        {"host", &parsed->host, 0},
        {"no-fp64", &parsed->setup.no_fp64, 0},
        {"portable", &parsed->setup.portable, 0},
        {"waits", &parsed->setup.waits, 0},
        {"wide", &parsed->setup.overrides.wide_indices, 0},
    };
    for (size_t i = 0; i < SF_LENGTH(switches); i++) {
        if (strcmp(word, switches[i].word) != 0)
            continue;
        if (switches[i].field)
            *switches[i].field = true;
        parsed->flags |= switches[i].result_flag;
        return;
    }
    test_fail("a case has no word \"%s\"", word);
}

static int *number_field(test_case *parsed, const char *key)
{
    sf_overrides *overrides = &parsed->setup.overrides;
    const struct {
        const char *key;
        int *field;
    } numbers[] = {
        {"ddof", &parsed->ddof},
        {"room", &parsed->room},
        {"segments", &parsed->segments},
        {"bins", &parsed->bins},
        {"cache", &parsed->setup.cache_size},
        {"seed", &parsed->seed},
        {"offset", &parsed->offset},
        {"group-limit", &parsed->setup.max_group_size},
        {"units", &parsed->setup.compute_units},
        {"group", &overrides->group_size},
        {"width", &overrides->width},
        {"height", &overrides->height},
        {"steps", &overrides->steps},
        {"rounds", &overrides->rounds},
        {"lanes", &overrides->lanes},
    };
    for (size_t i = 0; i < SF_LENGTH(numbers); i++) {
        if (strcmp(key, numbers[i].key) == 0)
            return numbers[i].field;
    }
    test_fail("a case has no setting \"%s\"", key);
}

static void parse_setting(test_case *parsed, const char *key, char *value)
{
    if (strcmp(key, "axes") == 0)
        parsed->axes = parse_axes(value);
    else if (strcmp(key, "strides") == 0)
        parsed->strides = parse_strides(value, parsed->rank);
    else if (strcmp(key, "order") == 0)
        parsed->order = PARSE_CHOICE(value, "row", "column", "memory");
    else if (strcmp(key, "data") == 0)
        parsed->data = parse_choice(value, test_data_names);
    else if (strcmp(key, "spread") == 0)
        parsed->spread = PARSE_CHOICE(value, "even", "skewed", "equal", "patchy");
    else if (strcmp(key, "key-type") == 0)
        parsed->key_type = parse_type(value);
    else if (strcmp(key, "key-strides") == 0)
        parse_list(value, ',', parsed->key_strides = test_allocate(sizeof parsed->shape));
    else if (strcmp(key, "value") == 0)
        parsed->value = value;
    else if (strcmp(key, "where") == 0)
        parsed->where = value;
    else if (strcmp(key, "finish") == 0)
        parsed->finish = value;
    else if (strcmp(key, "style") == 0)
        parsed->setup.style = PARSE_CHOICE(value, "own", "gpu", "cpu");
    else if (strcmp(key, "schedule") == 0)
        parsed->setup.overrides.schedule = value;
    else
        *number_field(parsed, key) = (int)parse_number(value);
}

const test_case *test_parse_case(const char *line)
{
    test_describe("'%s'", line);
    char *rest = NULL;
    char *results = strtok_r(test_format("%s", line), " ", &rest);
    const char *type = strtok_r(NULL, " ", &rest);
    char *shape = strtok_r(NULL, " ", &rest);
    if (!shape)
        test_fail("a case needs operators, a type and a shape");

    test_case *parsed = test_allocate(sizeof *parsed);
    parsed->type = parse_type(type);
    parsed->rank = strcmp(shape, "scalar") == 0 ? 0 : parse_list(shape, 'x', parsed->shape);
    parsed->axes = SAMEFOLD_ALL_AXES;
    parsed->room = parsed->segments = parsed->bins = -1;
    parsed->key_type = SAMEFOLD_I32;
    parse_results(parsed, results);
    parsed->data = parsed->ops[0] == SAMEFOLD_PROD ? TEST_FACTORS : TEST_VARIED;
    for (char *word = strtok_r(NULL, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        char *value = cut(word, '=');
        if (value)
            parse_setting(parsed, word, value);
        else
            parse_switch(parsed, word);
    }
    if (parsed->select)
        parsed->axes = SAMEFOLD_ALL_AXES;
    return parsed;
}
