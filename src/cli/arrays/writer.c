/* The elements are computed straight into a mapped draft, which is then renamed. A pipe or a
 * device can be neither mapped nor replaced, so it is written from memory at the end. */
#define _DEFAULT_SOURCE /* For realpath(). */
#include "writer.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "npy.h"

/* Here for the thread that waits for signals to find. */
static char draft_path[PATH_MAX + sizeof ".samefold-XXXXXX"];
static sigset_t stop_signals;

static void *remove_draft_when_stopped(void *unused)
{
    int number = SIGTERM;
    sigwait(&stop_signals, &number);
    unlink(draft_path);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
    raise(number);
    return unused;
}

/* A thread rather than handlers, because NVRTC puts in handlers of its own while it compiles. */
void writer_catch_signals(void)
{
    /* Passing the limit on a file's size is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    sigemptyset(&stop_signals);
    for (size_t i = 0; i < LENGTH(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&stop_signals, numbers[i]);
    }
    pthread_t waiter;
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    if (pthread_create(&waiter, NULL, remove_draft_when_stopped, NULL) == 0)
        pthread_detach(waiter);
    else
        pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
}

static mode_t default_permissions(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static outcome create_draft(cli_writer *self, mode_t permissions)
{
    if (!realpath(self->path, self->destination))
        snprintf(self->destination, sizeof self->destination, "%s", self->path);
    const char *slash = strrchr(self->destination, '/');
    const int folder_length = slash ? (int)(slash + 1 - self->destination) : 0;
    snprintf(draft_path, sizeof draft_path, "%.*s.samefold-XXXXXX", folder_length,
             self->destination);

    const int descriptor = mkstemp(draft_path);
    if (descriptor < 0)
        return outcome_of_errno("create it");
    self->is_draft = true;
    /* Some file systems have no permissions to set, which is no reason to fail. */
    fchmod(descriptor, permissions);
    self->file = fdopen(descriptor, "w+b");
    if (!self->file) {
        close(descriptor);
        return OUT_OF_MEMORY();
    }
    return DONE;
}

static outcome map_draft(const cli_writer *self, cli_array *contents)
{
    char header[NPY_MAX_WRITTEN_SIZE];
    const size_t header_size = npy_format(&contents->view, header);
    /* A full disk is an error here. Found through the mapping, it would be a crash. */
    errno = posix_fallocate(fileno(self->file), 0, (off_t)(header_size + contents->size));
    if (errno != 0)
        return outcome_of_errno("make room for it");
    return array_map(contents, fileno(self->file), header_size, true);
}

static outcome open_file(cli_writer *self, cli_array *contents)
{
    struct stat old;
    const bool exists = stat(self->path, &old) == 0;
    if (exists ? access(self->path, W_OK) != 0 : errno != ENOENT)
        return outcome_of_errno("write it");
    if (exists && !S_ISREG(old.st_mode)) {
        self->file = fopen(self->path, "wb");
        return self->file ? array_allocate(contents) : outcome_of_errno("write it");
    }
    TRY(create_draft(self, exists ? old.st_mode & 0777 : default_permissions()));
    return map_draft(self, contents);
}

outcome writer_open(cli_writer *self, const char *path, cli_array *contents)
{
    *self = (cli_writer){.path = path};
    return concerning(path, open_file(self, contents));
}

static bool write_all(FILE *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size && fflush(file) == 0;
}

static bool finish_file(cli_writer *self, const cli_array *contents)
{
    char header[NPY_MAX_WRITTEN_SIZE];
    const size_t header_size = npy_format(&contents->view, header);
    if (!write_all(self->file, header, header_size))
        return false;
    if (!self->is_draft)
        return write_all(self->file, contents->view.data, contents->size);

    const int descriptor = fileno(self->file);
    if (ftruncate(descriptor, (off_t)(header_size + contents->size)) != 0 ||
        fsync(descriptor) != 0 || rename(draft_path, self->destination) != 0)
        return false;
    self->is_draft = false;
    return true;
}

outcome writer_commit(cli_writer *self, const cli_array *contents)
{
    if (!finish_file(self, contents))
        return concerning(self->path, outcome_of_errno("write it"));
    return DONE;
}

void writer_close(cli_writer *self)
{
    if (self->file)
        fclose(self->file);
    if (self->is_draft)
        unlink(draft_path);
    *self = (cli_writer){0};
}
