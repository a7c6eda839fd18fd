#include "reader.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "npy.h"
#include "types.h"

static outcome read_header(FILE *file, npy_header *header)
{
    char prefix[NPY_PREFIX_SIZE];
    size_t size = fread(prefix, 1, sizeof prefix, file);
    if (ferror(file))
        return outcome_of_errno("read it");
    size_t header_size;
    TRY(npy_header_size(prefix, size, &header_size));

    char *bytes = malloc(header_size);
    if (!bytes)
        return OUT_OF_MEMORY();
    memcpy(bytes, prefix, size);
    size += fread(bytes + size, 1, header_size - size, file);
    const outcome result =
        ferror(file) ? outcome_of_errno("read it") : npy_parse(bytes, size, header);
    free(bytes);
    return result;
}

static outcome check_data_size(const npy_header *header, uint64_t found)
{
    if (found < header->data_size)
        return REFUSE("is truncated: its shape needs %" PRIu64
                      " bytes of data, and it has %" PRIu64,
                      header->data_size, found);
    if (found > header->data_size)
        return REFUSE("has more than the %" PRIu64 " bytes of data that its shape needs",
                      header->data_size);
    return DONE;
}

static void swap_bytes(char *bytes, size_t size, size_t part_size)
{
    for (size_t start = 0; start + part_size <= size; start += part_size) {
        for (size_t low = start, high = start + part_size - 1; low < high; low++, high--) {
            const char byte = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = byte;
        }
    }
}

/* Copies the rest of `file` in this machine's byte order. */
static outcome copy_data(FILE *file, const npy_header *header, FILE *copy)
{
    char block[1 << 16];
    uint64_t copied = 0;
    while (copied <= header->data_size && !feof(file)) {
        const size_t size = fread(block, 1, sizeof block, file);
        if (ferror(file))
            return outcome_of_errno("read it");
        if (header->swapped)
            swap_bytes(block, size, samefold_type_size(part_type(header->type)));
        if (fwrite(block, 1, size, copy) != size || fflush(copy) != 0)
            return outcome_of_errno("write its temporary copy");
        copied += size;
    }
    return check_data_size(header, copied);
}

/* A file with no name. Unlike tmpfile() this honours TMPDIR, which a large copy may need. */
static FILE *open_temporary(void)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/samefold-XXXXXX", folder && folder[0] ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    if (descriptor < 0)
        return NULL;
    unlink(path);
    FILE *file = fdopen(descriptor, "w+b");
    if (!file)
        close(descriptor);
    return file;
}

static outcome map_copy(cli_array *self, FILE *file, const npy_header *header)
{
    FILE *copy = open_temporary();
    if (!copy)
        return outcome_of_errno("make a temporary copy in TMPDIR");
    outcome result = copy_data(file, header, copy);
    if (result == DONE)
        result = array_map(self, fileno(copy), 0, false);
    fclose(copy);
    return result;
}

static outcome read_file(cli_array *self, FILE *file)
{
    npy_header header = {0};
    TRY(read_header(file, &header));
    TRY(array_describe(self, header.type, header.rank, header.shape));
    if (header.column_major)
        array_make_column_major(self);

    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return map_copy(self, file, &header);
    TRY(check_data_size(&header, (uint64_t)status.st_size - header.size));
    if (header.swapped || header.size % samefold_type_size(part_type(header.type)) != 0)
        return map_copy(self, file, &header);
    return array_map(self, fileno(file), header.size, false);
}

outcome array_read(cli_array *self, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return concerning(path, outcome_of_errno("open it"));
    const outcome result = read_file(self, file);
    fclose(file);
    return concerning(path, result);
}
