/* Finds a bracket or a comment that the caller's text leaves open. */
#ifndef SF_BRACKETS_H
#define SF_BRACKETS_H

#include "core/base/error.h"

/* Fails with the mistake's line and column in `text`, whose field is called `field`. A compiler
 * notices such a mistake only in the library's text that follows. Macros can mislead this check, so
 * it serves only to explain a failure to compile. */
samefold_status sf_check_brackets(const char *text, const char *field);

#endif
