#include "array.h"

#include <stdlib.h>

#include "types.h"

outcome array_describe(cli_array *self, samefold_type type, int rank, const int64_t *shape)
{
    *self = (cli_array){
        .view = *SAMEFOLD_ARRAY(.type = type, .rank = rank, .shape = self->shape),
    };
    for (int axis = 0; axis < rank; axis++)
        self->shape[axis] = shape[axis];
    return dense_size(type, rank, shape, &self->size);
}

void array_make_column_major(cli_array *self)
{
    int64_t stride = 1;
    for (int axis = 0; axis < self->view.rank; axis++) {
        self->strides[axis] = stride;
        stride *= self->shape[axis];
    }
    self->view.strides = self->strides;
}

outcome array_allocate(cli_array *self)
{
    self->allocation = calloc(self->size + 1, 1);
    self->view.data = self->allocation;
    return self->allocation ? DONE : OUT_OF_MEMORY();
}

outcome array_map(cli_array *self, const cli_file *file, size_t offset, bool writable)
{
    if (self->size == 0)
        return array_allocate(self);
    TRY(mapping_open(file, offset + self->size, writable, &self->mapping));
    self->view.data = mapping_bytes(self->mapping) + offset;
    return DONE;
}

outcome array_move_to_device(cli_array *self, samefold_context *context)
{
    void *buffer;
    const uint64_t word_count = self->size / sizeof(uint64_t) + 1;
    TRY_LIBRARY(samefold_allocate(context, word_count * sizeof(uint64_t), &buffer));
    outcome result = DONE;
    if (self->view.data)
        result = outcome_of(samefold_upload(context, buffer, 0, self->view.data, self->size));
    if (mapping_check(self->mapping) != DONE)
        result = FAILED;
    array_release(self);
    self->context = context;
    self->view.memory = SAMEFOLD_DEVICE;
    self->view.data = buffer;
    return result;
}

void array_release(cli_array *self)
{
    free(self->allocation);
    mapping_close(self->mapping);
    if (self->context)
        samefold_free(self->context, self->view.data);
    self->allocation = self->view.data = NULL;
    self->mapping = NULL;
    self->context = NULL;
}
