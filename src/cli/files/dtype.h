/* NumPy's ways of writing an element type, such as "<f4", "f" and "float32". */
#ifndef CLI_DTYPE_H
#define CLI_DTYPE_H

#include <stdbool.h>

#include "../failure.h"

/* Reads `text` as numpy.dtype() does on 64-bit Linux, or gives SAMEFOLD_NO_TYPE. `swapped` says
 * whether the byte order is not this machine's. */
samefold_type dtype_find(const char *text, bool *swapped);

/* Refuses a file of a type that dtype_find() lacks, saying what it holds and how to convert it. */
outcome dtype_refuse(const char *text);

/* As NumPy writes the type in a file. */
typedef struct dtype_text {
    char text[sizeof "<c16"];
} dtype_text;
dtype_text dtype_format(samefold_type type);

#endif
