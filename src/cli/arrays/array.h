/* A dense array that owns its shape and its storage. */
#ifndef CLI_ARRAY_H
#define CLI_ARRAY_H

#include <stdbool.h>

#include "../failure.h"
#include "mapping.h"

/* `view` points into the struct, so an array must stay where it was made. All zeros is no array. */
typedef struct cli_array {
    samefold_array view;
    int64_t shape[SAMEFOLD_MAX_RANK];
    int64_t strides[SAMEFOLD_MAX_RANK];
    uint64_t size; /* Of the elements, in bytes. */

    /* At most one of these three holds the elements. With none, the array only has a shape. */
    void *allocation;
    cli_mapping *mapping;
    samefold_context *context; /* The owner of the buffer `view.data`. */
} cli_array;

outcome array_describe(cli_array *self, samefold_type type, int rank, const int64_t *shape);
void array_make_column_major(cli_array *self);

/* Gives the array zeros on the host. */
outcome array_allocate(cli_array *self);

/* Gives the array the bytes of an open file from `offset` on. The file may then be closed. */
outcome array_map(cli_array *self, const cli_file *file, size_t offset, bool writable);

/* Gives the array a device buffer of whole 64-bit words, and moves any elements there. */
outcome array_move_to_device(cli_array *self, samefold_context *context);

/* Frees the storage, and keeps the shape. */
void array_release(cli_array *self);

static inline uint64_t array_length(const cli_array *self)
{
    return self->size / samefold_type_size(self->view.type);
}

#endif
