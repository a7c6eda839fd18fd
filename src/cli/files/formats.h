/* The formats that arrays are often kept in and that this program lacks, so that a message can name
 * one and say what to do about it. */
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include <stdbool.h>

#include "../failure.h"

/* Both take the first `size` bytes of a file. The second refuses one that is not an .npy file. */
bool is_zip(const void *bytes, size_t size);
outcome refuse_format(const void *bytes, size_t size);

/* Refuses a name that promises another format than .npy, such as "out.csv". An extension that
 * promises nothing known only brings a warning. */
outcome check_output_name(const char *path);

#endif
