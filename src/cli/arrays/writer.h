/* Writing an .npy file of any size, so that its path holds either the old file or all the new. */
#ifndef CLI_WRITER_H
#define CLI_WRITER_H

#include <limits.h>
#include <stdio.h>

#include "array.h"

/* A process has at most one at a time. All zeros is a closed one. */
typedef struct cli_writer {
    const char *path;
    FILE *file;
    bool is_draft;              /* `file` is a hidden one beside the destination. */
    char destination[PATH_MAX]; /* `path`, past any symbolic links. */
} cli_writer;

/* Makes an interrupted process remove its unfinished file. Call it before any thread starts: it
 * blocks the signals, and threads inherit that. */
void writer_catch_signals(void);

/* Gives `contents` storage that holds zeros, for the caller to fill. */
outcome writer_open(cli_writer *self, const char *path, cli_array *contents);

/* Puts the file in place. An array of rank 1 may have become shorter since writer_open(). */
outcome writer_commit(cli_writer *self, const cli_array *contents);

/* Discards the file, unless it was committed. */
void writer_close(cli_writer *self);

#endif
