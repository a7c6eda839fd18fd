#define _DEFAULT_SOURCE /* For madvise(): posix_madvise() may ignore the advice, as glibc's does.  \
                         */
#include "array.h"

#include <stdlib.h>
#include <sys/mman.h>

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

outcome array_map(cli_array *self, int descriptor, size_t offset, bool writable)
{
    if (self->size == 0)
        return array_allocate(self);
    const size_t size = offset + self->size;
    char *mapping =
        mmap(NULL, size, writable ? PROT_READ | PROT_WRITE : PROT_READ, MAP_SHARED, descriptor, 0);
    if (mapping == MAP_FAILED)
        return outcome_of_errno("map it into memory");
    self->mapping = mapping;
    self->mapping_size = size;
    self->view.data = mapping + offset;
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
    array_release(self);
    self->context = context;
    self->view.memory = SAMEFOLD_DEVICE;
    self->view.data = buffer;
    return result;
}

void array_evict(const cli_array *self)
{
    if (self->mapping)
        madvise(self->mapping, self->mapping_size, MADV_DONTNEED);
}

void array_release(cli_array *self)
{
    free(self->allocation);
    if (self->mapping)
        munmap(self->mapping, self->mapping_size);
    if (self->context)
        samefold_free(self->context, self->view.data);
    self->allocation = self->mapping = self->view.data = NULL;
    self->context = NULL;
}
