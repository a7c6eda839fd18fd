/* A file that takes its path only once it is complete, and that otherwise vanishes however the
 * process ends. */
#ifndef CLI_DRAFT_H
#define CLI_DRAFT_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "../failure.h"

/* All zeros is a closed one. */
typedef struct cli_draft {
    bool is_open;
    int descriptor;
    char destination[PATH_MAX]; /* The path, past any symbolic links. */

    /* The draft's own name beside the destination, or "" while it has none. */
    char hidden_path[PATH_MAX + sizeof ".samefold-0123456789abcdef"];
    pid_t sweeper; /* The process that removes that name once `lifeline` closes, or 0. */
    int lifeline;
} cli_draft;

/* Makes an empty file with no name in the folder of `path`. `self` starts as all zeros, and needs
 * closing even after a failure. */
outcome draft_open(cli_draft *self, const char *path);

/* The same with a hidden name, which is what draft_open() does on a file system that has no files
 * without names, such as NFS. */
outcome draft_open_hidden(cli_draft *self, const char *path);

/* Writes the file to storage, and then puts it in place of whatever is at its path. */
outcome draft_commit(cli_draft *self);

/* Discards the file, unless it was committed. */
void draft_close(cli_draft *self);

#endif
