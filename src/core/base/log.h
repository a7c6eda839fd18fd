/* What the library decides and does, on standard error, if SAMEFOLD_LOG asks for it. */
#ifndef SF_LOG_H
#define SF_LOG_H

#include <stdbool.h>

#include "core/base/error.h"

/* Whether SAMEFOLD_LOG was set, to anything but "" or "0", when the last context was opened. Cheap
 * enough for any path. */
bool sf_log_enabled(void);
void sf_log_read_environment(void);

/* Writes "samefold: ", the text and a newline in one piece, if the log is enabled. */
void sf_log(const char *format, ...) SF_PRINTF(1);

#endif
