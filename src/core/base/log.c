#include "core/base/log.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool enabled;

bool sf_log_enabled(void)
{
    return atomic_load_explicit(&enabled, memory_order_relaxed);
}

void sf_log_read_environment(void)
{
    const char *value = getenv("SAMEFOLD_LOG");
    atomic_store(&enabled, value && *value && strcmp(value, "0") != 0);
}

void sf_log(const char *format, ...)
{
    if (!sf_log_enabled())
        return;
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "samefold: %s\n", line);
}
