/* Finds a bracket or a comment that the caller's text leaves open. */
#ifndef SF_BRACKETS_H
#define SF_BRACKETS_H

#include "core/base/error.h"

/* Fails with the mistake's line and column in `text`, whose field is called `field`. */
typedef samefold_status sf_text_check(const char *text, const char *field);

/* An open comment would hide some of the library's text, and what is left might still compile. */
sf_text_check sf_check_comments;

/* A compiler notices an open bracket only in the library's text that follows. Macros can mislead
 * this check, so it serves only to explain a failure to compile. */
sf_text_check sf_check_brackets;

#endif
