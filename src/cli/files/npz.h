/* NumPy's .npz format: a zip archive that holds the array NAME as the member NAME.npy. */
#ifndef CLI_NPZ_H
#define CLI_NPZ_H

#include "stream.h"

typedef struct npz_member npz_member;

/* Opens the array `name`, or with NULL the only one, as a stream that lasts until npz_close().
 * `file` must be able to seek, and stay open as long. `*member` starts as NULL, and needs closing
 * even after a failure. */
outcome npz_open(FILE *file, const char *name, npz_member **member, cli_stream *stream);
void npz_close(npz_member *self);

#endif
