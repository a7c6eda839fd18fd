#include "words.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Names the members of an enumeration, counting from 1, and gives NULL past the last. */
typedef const char *namer(int member);

static const char *type_name(int member)
{
    return samefold_type_name((samefold_type)member);
}

static const char *op_name(int member)
{
    return samefold_op_name((samefold_op)member);
}

static const char *order_name(int member)
{
    static const char *const names[] = {"row", "column", "memory", NULL};
    return names[member - 1];
}

/* 0 if no member has that name. */
static int find_member(namer *name_of, const char *name, size_t length)
{
    for (int member = 1; name_of(member); member++) {
        if (strlen(name_of(member)) == length && strncmp(name_of(member), name, length) == 0)
            return member;
    }
    return 0;
}

static outcome refuse_name(namer *name_of, const char *what, const char *name)
{
    failure_set_message("unknown %s '%s'; choose from %s", what, name, name_of(1));
    for (int member = 2; name_of(member); member++)
        failure_set_message("%s, %s", failure_message(), name_of(member));
    return REFUSED;
}

samefold_type find_type(const char *name, size_t length)
{
    return (samefold_type)find_member(type_name, name, length);
}

outcome parse_type_name(const char *name, samefold_type *type)
{
    *type = find_type(name, strlen(name));
    return *type ? DONE : refuse_name(type_name, "type", name);
}

outcome parse_op_name(const char *name, samefold_op *op)
{
    *op = (samefold_op)find_member(op_name, name, strlen(name));
    return *op ? DONE : refuse_name(op_name, "operator", name);
}

outcome parse_order_name(const char *name, samefold_order *order)
{
    const int member = find_member(order_name, name, strlen(name));
    if (!member)
        return refuse_name(order_name, "order", name);
    *order = (samefold_order)(SAMEFOLD_ROW_MAJOR + member - 1);
    return DONE;
}

/* The end of the decimal integer that starts `text`, or NULL if there is none that fits. */
static const char *scan_integer(const char *text, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end == text || errno != 0 ? NULL : end;
}

outcome parse_count(const char *text, int64_t limit, int64_t *count)
{
    const char *end = scan_integer(text, count);
    if (!end || *end || *count < 0 || *count > limit)
        return REFUSE("'%s' is not a whole number from 0 to %" PRId64, text, limit);
    return DONE;
}

outcome parse_integers(const char *text, char separator, integer_list *list)
{
    list->length = 0;
    for (const char *next = text; *next; next += *next == separator) {
        if (list->length == SAMEFOLD_MAX_RANK)
            return REFUSE("'%s' passes the rank limit of %d", text, SAMEFOLD_MAX_RANK);
        next = scan_integer(next, &list->items[list->length++]);
        if (!next || (*next && *next != separator))
            return REFUSE("'%s' is not a list of 64-bit integers such as 2%c3", text, separator);
    }
    return DONE;
}

shape_text format_shape(const samefold_array *view)
{
    shape_text shape = {"("};
    char *end = shape.text + 1;
    for (int axis = 0; axis < view->rank; axis++)
        end += sprintf(end, "%s%" PRId64, axis ? ", " : "", view->shape[axis]);
    sprintf(end, view->rank == 1 ? ",)" : ")");
    return shape;
}

void print_json_string(const char *text)
{
    putchar('"');
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (iscntrl(*next))
            printf("\\u%04x", *next);
        else
            printf(*next == '"' || *next == '\\' ? "\\%c" : "%c", *next);
    }
    putchar('"');
}
