/* A file is named by its key, in hexadecimal, and holds a checksum followed by the binary. It is
 * written under a longer name and then renamed, so a reader sees all of it or none. The checksum
 * covers what a crash can leave, so nothing is synced or locked. */
#include "core/device/disk_cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/base/log.h"

#define SUFFIX ".kernel"
enum { KEY_DIGITS = 32, NAME_SIZE = 80 };

typedef struct file_name {
    char text[NAME_SIZE];
} file_name;

void sf_disk_cache_locate(const char *option, bool by_default, sf_text *directory)
{
    const char *chosen = option ? option : getenv("SAMEFOLD_CACHE_DIR");
    const char *base = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (chosen)
        sf_text_add(directory, chosen);
    else if (by_default && base && base[0] == '/')
        sf_text_format(directory, "%s/samefold", base);
    else if (by_default && home && home[0] == '/')
        sf_text_format(directory, "%s/.cache/samefold", home);
    else
        sf_text_add(directory, "");
}

static file_name name_of(sf_digest key)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64 SUFFIX, key.high, key.low);
    return name;
}

static int open_folder(const char *directory)
{
    return open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* ---- Reading --------------------------------------------------------------------------------- */

/* A kernel is code that this process will run, so another user's file is never used. */
static bool is_trusted(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH)) && status.st_size <= SF_DISK_CACHE_LIMIT;
}

static bool read_checked(int file, sf_digest key, sf_text *binary)
{
    sf_digest checksum;
    if (read(file, &checksum, sizeof checksum) != sizeof checksum)
        return false;
    char block[16384];
    for (ssize_t length; (length = read(file, block, sizeof block)) > 0;)
        sf_text_append(binary, block, (size_t)length);
    return !binary->failed &&
           sf_digest_equal(checksum, sf_digest_add(key, binary->data, binary->length));
}

bool sf_disk_cache_read(const char *directory, sf_digest key, sf_text *binary)
{
    const int folder = open_folder(directory);
    if (folder < 0)
        return false;
    const file_name name = name_of(key);
    const int file = openat(folder, name.text, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(folder);
    if (file < 0)
        return false;
    const bool whole = is_trusted(file) && read_checked(file, key, binary);
    if (whole) {
        futimens(file, NULL); /* Its time of last use. */
    } else {
        sf_log("ignored %s/%s: it is damaged, or not private", directory, name.text);
        sf_text_free(binary);
    }
    close(file);
    return whole;
}

/* ---- Trimming -------------------------------------------------------------------------------- */

typedef struct cached_file {
    file_name name;
    struct timespec used;
    int64_t size;
} cached_file;

/* The folder may hold other things. This also matches what a killed writer left unfinished. */
static bool is_ours(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && strlen(name) < NAME_SIZE &&
           strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX)) == 0;
}

static int compare_newest_first(const void *left, const void *right)
{
    const struct timespec a = ((const cached_file *)left)->used;
    const struct timespec b = ((const cached_file *)right)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? 1 : -1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

/* Appends one cached_file for each. */
static void list_files(DIR *folder, sf_text *list)
{
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (!is_ours(entry->d_name) ||
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        cached_file file = {.used = status.st_mtim, .size = status.st_size};
        memcpy(file.name.text, entry->d_name, strlen(entry->d_name));
        sf_text_append(list, &file, sizeof file);
    }
}

static void trim(const char *directory, int64_t limit)
{
    DIR *folder = opendir(directory);
    if (!folder)
        return;
    sf_text list = {0};
    list_files(folder, &list);
    cached_file *files = (void *)list.data;
    const size_t count = list.length / sizeof *files;
    if (count > 0)
        qsort(files, count, sizeof *files, compare_newest_first);
    int64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += files[i].size;
        if (total > limit)
            unlinkat(dirfd(folder), files[i].name.text, 0);
    }
    sf_text_free(&list);
    closedir(folder);
}

/* ---- Writing --------------------------------------------------------------------------------- */

/* Makes the folder and its parents. Opening it afterwards shows whether that worked. */
static void make_folders(const char *directory)
{
    char *path = strdup(directory);
    if (!path)
        return;
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
    free(path);
}

/* Returns 0, or the errno of the step that failed. */
static int publish(int folder, sf_digest key, const sf_text *binary)
{
    static atomic_uint drafts;
    const file_name name = name_of(key);
    file_name draft;
    snprintf(draft.text, sizeof draft.text, "%.40s.%ld.%u", name.text, (long)getpid(),
             atomic_fetch_add(&drafts, 1));
    const int file =
        openat(folder, draft.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return errno;
    sf_digest checksum = sf_digest_add(key, binary->data, binary->length);
    const struct iovec parts[] = {{&checksum, sizeof checksum}, {binary->data, binary->length}};
    errno = ENOSPC; /* What a short write means, though it sets nothing. */
    const bool written = writev(file, parts, 2) == (ssize_t)(sizeof checksum + binary->length);
    if (close(file) == 0 && written && renameat(folder, draft.text, folder, name.text) == 0)
        return 0;
    const int error = errno;
    unlinkat(folder, draft.text, 0);
    return error;
}

void sf_disk_cache_write(const char *directory, sf_digest key, const sf_text *binary, int64_t limit)
{
    make_folders(directory);
    const int folder = open_folder(directory);
    const int error = folder < 0 ? errno : publish(folder, key, binary);
    if (folder >= 0)
        close(folder);
    char reason[128];
    if (error && strerror_r(error, reason, sizeof reason) == 0)
        sf_log("cannot keep the kernel in %s: %s", directory, reason);
    trim(directory, limit);
}
