#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "samefold_partial.h"

/* Room for the first few errors of a compiler's log. */
enum { MESSAGE_SIZE = 4096 };

static _Thread_local char message[MESSAGE_SIZE];

void sf_set_message(const char *format, ...)
{
    char next[MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next, sizeof next, format, arguments);
    va_end(arguments);
    memcpy(message, next, strlen(next) + 1);
}

const char *samefold_error_message(void)
{
    return message;
}

void samefold_error_set_message(const char *text)
{
    sf_set_message("%s", text ? text : "");
}
