#define _GNU_SOURCE /* For O_TMPFILE and pipe2(). */
#include "draft.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PERMISSIONS = 0666 }; /* Less the umask. */

static void find_destination(cli_draft *self, const char *path)
{
    if (!realpath(path, self->destination))
        snprintf(self->destination, sizeof self->destination, "%s", path);
}

/* With the last slash. */
static int folder_length(const cli_draft *self)
{
    const char *slash = strrchr(self->destination, '/');
    return slash ? (int)(slash + 1 - self->destination) : 0;
}

/* ---- A hidden name --------------------------------------------------------------------------- */

/* The child's whole life. The pipe closes when the parent does that, or dies. */
static _Noreturn void sweep(const char *path, int lifeline)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    char unused;
    if (read(lifeline, &unused, 1) == 0)
        unlink(path);
    _exit(0);
}

/* A process cannot tidy up after its own SIGKILL, so a child does it, from a process group of its
 * own. The draft is still worth having if there can be no child. */
static void start_sweeper(cli_draft *self)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    const pid_t child = fork();
    close(ends[child == 0]);
    if (child == 0)
        sweep(self->hidden_path, ends[0]);
    if (child < 0) {
        close(ends[1]);
        return;
    }
    setpgid(child, child);
    self->sweeper = child;
    self->lifeline = ends[1];
}

/* The sweeper starts before any file has the name, so that none is ever without one. */
static bool choose_hidden_path(cli_draft *self)
{
    uint64_t unique;
    if (getentropy(&unique, sizeof unique) != 0)
        return false;
    snprintf(self->hidden_path, sizeof self->hidden_path, "%.*s.samefold-%016" PRIx64,
             folder_length(self), self->destination, unique);
    start_sweeper(self);
    return true;
}

outcome draft_open_hidden(cli_draft *self, const char *path)
{
    find_destination(self, path);
    if (choose_hidden_path(self)) {
        self->descriptor =
            open(self->hidden_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, PERMISSIONS);
        self->is_open = self->descriptor >= 0;
    }
    return self->is_open ? DONE : outcome_of_errno("create it");
}

/* ---- No name --------------------------------------------------------------------------------- */

/* Only through this folder can an ordinary user give a name to a file that has none. */
#define OPEN_FILES "/proc/self/fd"

outcome draft_open(cli_draft *self, const char *path)
{
    find_destination(self, path);
    char folder[sizeof self->destination + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(self), self->destination);
    if (access(OPEN_FILES, X_OK) == 0) {
        self->descriptor = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, PERMISSIONS);
        self->is_open = self->descriptor >= 0;
    }
    return self->is_open ? DONE : draft_open_hidden(self, path);
}

static bool link_as(const cli_draft *self, const char *path)
{
    char source[sizeof OPEN_FILES "/-2147483648"];
    snprintf(source, sizeof source, OPEN_FILES "/%d", self->descriptor);
    return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* ---- Finishing ------------------------------------------------------------------------------- */

static bool put_in_place(cli_draft *self)
{
    if (!self->hidden_path[0]) {
        if (link_as(self, self->destination))
            return true;
        /* A link cannot replace a file. A rename can, but needs a name to start from. */
        if (!choose_hidden_path(self) || !link_as(self, self->hidden_path))
            return false;
    }
    return rename(self->hidden_path, self->destination) == 0;
}

outcome draft_commit(cli_draft *self)
{
    return fsync(self->descriptor) == 0 && put_in_place(self) ? DONE : outcome_of_errno("write it");
}

void draft_close(cli_draft *self)
{
    if (self->is_open)
        close(self->descriptor);
    if (self->hidden_path[0])
        unlink(self->hidden_path);
    if (self->sweeper) {
        close(self->lifeline);
        waitpid(self->sweeper, NULL, 0);
    }
    *self = (cli_draft){0};
}
