/* The header of NumPy's .npy format, in memory. */
#ifndef CLI_NPY_H
#define CLI_NPY_H

#include <stdbool.h>

#include "../failure.h"

enum { NPY_MAX_WRITTEN_SIZE = 512 }; /* Enough for any header that npy_format() writes. */

typedef struct npy_header {
    samefold_type type;
    bool swapped; /* The byte order is not this machine's. */
    bool column_major;
    int rank;
    int64_t shape[SAMEFOLD_MAX_RANK];
    size_t size;        /* Of the header, so where the data starts. */
    uint64_t data_size; /* What the type and shape call for. */
} npy_header;

/* Both take the first `size` bytes of a file, whatever they hold. */
outcome npy_header_size(const void *bytes, size_t size, size_t *header_size);
outcome npy_parse(const void *bytes, size_t size, npy_header *header);

/* Writes the header of a dense array and returns its size, which for rank 1 does not
 * depend on the extent. */
size_t npy_format(const samefold_array *array, char bytes[NPY_MAX_WRITTEN_SIZE]);

#endif
