/* Elements to and from text. */
#ifndef CLI_ELEMENTS_H
#define CLI_ELEMENTS_H

#include <stdio.h>

#include "array.h"

/* Makes a rank-0 array of `text`, such as "true", "-3", "1e-6" or "1+2j". f16 and bf16 are rounded
 * to their own precision and then kept as f32, which is how expressions see them. */
outcome array_parse_scalar(cli_array *self, samefold_type type, const char *text);

/* Prints a row-major host array, a row to a line, with enough digits to round-trip. */
void array_print(const cli_array *self, FILE *file);

#endif
