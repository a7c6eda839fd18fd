#include "failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* With room for a compiler's log. */
static _Thread_local char message[16384];

const char *failure_message(void)
{
    return message;
}

void failure_set_message(const char *format, ...)
{
    char replacement[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(replacement, sizeof replacement, format, arguments);
    va_end(arguments);
    memcpy(message, replacement, strlen(replacement) + 1);
}

outcome outcome_of(samefold_status status)
{
    switch (status) {
    case SAMEFOLD_OK:
        return DONE;
    case SAMEFOLD_ERROR_ARGUMENT:
    case SAMEFOLD_ERROR_EXPRESSION:
    case SAMEFOLD_ERROR_DATA:
        return REFUSE("%s", samefold_error_message());
    default:
        return FAIL("%s", samefold_error_message());
    }
}

outcome outcome_of_errno(const char *action)
{
    const int cause = errno;
    const bool bad_path = cause == ENOENT || cause == ENOTDIR || cause == EISDIR ||
                          cause == EACCES || cause == ELOOP || cause == ENAMETOOLONG;
    failure_set_message("cannot %s: %s", action, strerror(cause));
    return bad_path ? REFUSED : FAILED;
}

outcome concerning(const char *subject, outcome result)
{
    if (result != DONE)
        failure_set_message("%s: %s", subject, message);
    return result;
}
