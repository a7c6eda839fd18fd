/* Reading arrays of any size from .npy files and .npz archives. */
#ifndef CLI_READER_H
#define CLI_READER_H

#include "../arrays/array.h"

/* `text` is a file's path, FILE:NAME for an array in an archive, or "-" for standard input.
 *
 * Maps the file into memory. Where that cannot serve (a pipe, an archive, the other byte order,
 * misaligned data) it maps a corrected copy in the temporary folder. */
outcome array_read(cli_array *self, const char *text);

/* Whether the file that array_read() would open exists. */
bool names_a_file(const char *text);

#endif
