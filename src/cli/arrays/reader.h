/* Reading .npy files of any size. */
#ifndef CLI_READER_H
#define CLI_READER_H

#include "array.h"

/* Maps the file into memory. Where that cannot serve (a pipe, the other byte order, misaligned
 * data) it maps a corrected copy in the temporary folder. */
outcome array_read(cli_array *self, const char *path);

#endif
