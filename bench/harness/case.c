#include "harness/case.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

typedef enum word_kind { SWITCH, NUMBER, TEXT, CHOICE, TYPE, AXES, STRIDES } word_kind;

typedef struct word_rule {
    const char *name;
    word_kind kind;
    size_t field;
    const char *choices[4]; /* By the value that each stands for. */
} word_rule;

#define WORD(word_name, word_kind, member)                                                         \
    .name = (word_name), .kind = (word_kind), .field = offsetof(bench_case, member)

static const word_rule words[] = {
    {WORD("axes", AXES, task.axes)},
    {WORD("order", CHOICE, task.order), .choices = {"row", "column", "memory"}},
    {WORD("skip-nan", SWITCH, task.skip_nan)},
    {WORD("value", TEXT, task.value)},
    {WORD("where", TEXT, task.where)},
    {WORD("strides", STRIDES, task.strides)},
    {WORD("offset", NUMBER, task.offset)},
    {WORD("scan", SWITCH, task.scan)},
    {WORD("exclusive", SWITCH, task.exclusive)},
    {WORD("positions", SWITCH, task.positions)},
    {WORD("segments", CHOICE, task.segments), .choices = {NULL, "power-law", "lopsided", "even"}},
    {WORD("length", NUMBER, task.length)},
    {WORD("keys", CHOICE, task.keys), .choices = {NULL, "uniform", "skewed", "equal"}},
    {WORD("bins", NUMBER, task.bins)},
    {WORD("key-type", TYPE, task.key_type)},
    {WORD("prepared", SWITCH, prepared)},
    {WORD("style", CHOICE, style), .choices = {NULL, "gpu", "cpu"}},
    {WORD("group-limit", NUMBER, group_limit)},
    {WORD("units", NUMBER, units)},
    {WORD("portable", SWITCH, portable)},
    {WORD("schedule", TEXT, schedule)},
    {WORD("wide", SWITCH, overrides.wide_indices)},
    {WORD("group", NUMBER, overrides.group_size)},
    {WORD("width", NUMBER, overrides.width)},
    {WORD("height", NUMBER, overrides.height)},
    {WORD("steps", NUMBER, overrides.steps)},
    {WORD("rounds", NUMBER, overrides.rounds)},
    {WORD("lanes", NUMBER, overrides.lanes)},
    {WORD("name", TEXT, name)},
    {WORD("warm", SWITCH, warm)},
    {WORD("runs", NUMBER, runs)},
    {WORD("unchecked", SWITCH, unchecked)},
};

/* Cuts `*text` at the first separator, and gives what came before it. NULL once nothing is left. */
static char *cut(char **text, char separator)
{
    char *piece = *text;
    char *end = piece ? strchr(piece, separator) : NULL;
    if (end)
        *end++ = '\0';
    *text = end;
    return piece;
}

static samefold_status parse_number(const char *text, int64_t lowest, int64_t highest,
                                    int64_t *number)
{
    const bool power = strncmp(text, "2^", 2) == 0;
    const char *digits = power ? text + 2 : text;
    char *end = NULL;
    *number = strtoll(digits, &end, 10);
    if (end == digits || *end || (power && (*number < 0 || *number > 62)))
        return SF_REFUSE("'%s' is not a number", text);
    if (power)
        *number = INT64_C(1) << *number;
    if (*number < lowest || *number > highest)
        return SF_REFUSE("%s is out of range", text);
    return SAMEFOLD_OK;
}

static samefold_status parse_list(char *text, char separator, int64_t lowest, int64_t highest,
                                  int64_t numbers[SAMEFOLD_MAX_RANK], int *count)
{
    for (*count = 0; text; ++*count) {
        if (*count == SAMEFOLD_MAX_RANK)
            return SF_REFUSE("a list has more than %d numbers", SAMEFOLD_MAX_RANK);
        SF_TRY(parse_number(cut(&text, separator), lowest, highest, &numbers[*count]));
    }
    return SAMEFOLD_OK;
}

static samefold_status parse_type(const char *text, samefold_type *type)
{
    for (*type = SAMEFOLD_BOOL; samefold_type_name(*type); ++*type)
        if (strcmp(text, samefold_type_name(*type)) == 0)
            return SAMEFOLD_OK;
    return SF_REFUSE("there is no type '%s'", text);
}

static samefold_status parse_op(const char *text, samefold_op *op)
{
    for (*op = SAMEFOLD_SUM; samefold_op_name(*op); ++*op)
        if (strcmp(text, samefold_op_name(*op)) == 0)
            return SAMEFOLD_OK;
    return SF_REFUSE("there is no operator '%s'", text);
}

static samefold_status parse_results(bench_task *task, char *text)
{
    for (; text; task->result_count++) {
        if (task->result_count == SAMEFOLD_MAX_RESULTS)
            return SF_REFUSE("a case has at most %d results", SAMEFOLD_MAX_RESULTS);
        char *type = cut(&text, ',');
        const char *op = cut(&type, ':');
        if (strcmp(op, "select") == 0)
            task->select = true;
        else if (strcmp(op, "map") != 0)
            SF_TRY(parse_op(op, &task->ops[task->result_count]));
        if (type)
            SF_TRY(parse_type(type, &task->output_types[task->result_count]));
    }
    return SAMEFOLD_OK;
}

static samefold_status parse_inputs(bench_task *task, char *text)
{
    if (strcmp(text, "none") == 0)
        return SAMEFOLD_OK;
    for (; text; task->input_count++) {
        if (task->input_count == BENCH_MAX_INPUTS)
            return SF_REFUSE("a case has at most %d inputs", BENCH_MAX_INPUTS);
        SF_TRY(parse_type(cut(&text, ','), &task->types[task->input_count]));
    }
    return SAMEFOLD_OK;
}

static samefold_status parse_choice(const word_rule *word, const char *text, int *choice)
{
    for (*choice = 0; *choice < (int)SF_LENGTH(word->choices); ++*choice)
        if (word->choices[*choice] && strcmp(text, word->choices[*choice]) == 0)
            return SAMEFOLD_OK;
    return SF_REFUSE("%s cannot be '%s'", word->name, text);
}

static samefold_status parse_axes(bench_task *task, char *text)
{
    int64_t axes[SAMEFOLD_MAX_RANK];
    int count = 0;
    if (*text)
        SF_TRY(parse_list(text, ',', 0, task->rank - 1, axes, &count));
    task->axes = 0;
    for (int i = 0; i < count; i++)
        task->axes |= SAMEFOLD_AXIS(axes[i]);
    return SAMEFOLD_OK;
}

static samefold_status parse_value(bench_case *parsed, const word_rule *word, char *text)
{
    void *field = (char *)parsed + word->field;
    int64_t number = 0;
    switch (word->kind) {
    case SWITCH:
        *(bool *)field = true;
        break;
    case NUMBER:
        SF_TRY(parse_number(text, 0, INT_MAX, &number));
        *(int *)field = (int)number;
        break;
    case TEXT:
        if (strlen(text) >= BENCH_MAX_WORD)
            return SF_REFUSE("%s is longer than %d characters", word->name, BENCH_MAX_WORD - 1);
        strncpy(field, text, BENCH_MAX_WORD);
        break;
    case CHOICE:
        return parse_choice(word, text, field);
    case TYPE:
        return parse_type(text, field);
    case AXES:
        return parse_axes(&parsed->task, text);
    case STRIDES:
        return parse_list(text, ',', -INT64_MAX, INT64_MAX, field, &parsed->task.stride_count);
    }
    return SAMEFOLD_OK;
}

static samefold_status parse_word(bench_case *parsed, char *text)
{
    const char *name = cut(&text, '=');
    for (size_t i = 0; i < SF_LENGTH(words); i++) {
        if (strcmp(name, words[i].name) != 0)
            continue;
        if ((words[i].kind == SWITCH) != !text)
            return SF_REFUSE("%s takes %s value", name, text ? "no" : "a");
        return parse_value(parsed, &words[i], text);
    }
    return SF_REFUSE("there is no word '%s'; bench/harness/case.h lists them", name);
}

static samefold_status check(const bench_case *parsed)
{
    const bench_task *task = &parsed->task;
    if (task->stride_count && task->stride_count != task->rank)
        return SF_REFUSE("there are %d strides for %d axes", task->stride_count, task->rank);
    if (task->scan + task->select + !!task->segments + !!task->keys > 1)
        return SF_REFUSE("scan, select, segments and keys exclude each other");
    if (!task->keys != !task->bins || (parsed->prepared && !task->keys))
        return SF_REFUSE("keys need bins, and bins and prepared need keys");
    return SAMEFOLD_OK;
}

static samefold_status parse(bench_case *parsed, char *line)
{
    static const char blanks[] = " \t\r\n";
    bench_task *task = &parsed->task;
    char *rest = NULL;
    char *results = strtok_r(line, blanks, &rest);
    char *inputs = strtok_r(NULL, blanks, &rest);
    char *shape = strtok_r(NULL, blanks, &rest);
    if (!shape)
        return SF_REFUSE("a case starts with an operator, a type and a shape");
    SF_TRY(parse_results(task, results));
    SF_TRY(parse_inputs(task, inputs));
    SF_TRY(parse_list(shape, 'x', 1, INT64_MAX, task->shape, &task->rank));

    task->axes = SAMEFOLD_AXIS(task->rank) - 1;
    task->key_type = SAMEFOLD_I32;
    task->length = 1;
    for (char *text; (text = strtok_r(NULL, blanks, &rest));)
        SF_TRY(parse_word(parsed, text));
    if (task->segments)
        task->axes = SAMEFOLD_AXIS(0);
    return check(parsed);
}

samefold_status bench_case_parse(bench_case *parsed, const char *line)
{
    memset(parsed, 0, sizeof *parsed);
    char *copy = strdup(line);
    if (!copy)
        return SF_OUT_OF_HOST_MEMORY();
    const samefold_status status = parse(parsed, copy);
    free(copy);
    return status;
}
