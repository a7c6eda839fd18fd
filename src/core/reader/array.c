/* Checks one array on its own. */

#include <inttypes.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/base/structs.h"
#include "core/problem/types.h"
#include "core/reader/steps.h"

/* Multiplies, unless the product would pass SF_LARGEST_SIZE. Neither factor is negative. */
static bool multiply(int64_t *product, int64_t factor)
{
    return !__builtin_mul_overflow(*product, factor, product) && *product <= SF_LARGEST_SIZE;
}

samefold_status sf_shape_read(int64_t *shape, const int64_t *given, int64_t rank, const char *what)
{
    if (rank < 0 || rank > SAMEFOLD_MAX_RANK)
        return SF_REFUSE("%s has rank %" PRId64 "; the rank must be from 0 to %d", what, rank,
                         SAMEFOLD_MAX_RANK);
    if (rank > 0 && !given)
        return SF_REFUSE("%s has rank %" PRId64 " but its shape is NULL", what, rank);
    int64_t count = 1;
    for (int axis = 0; axis < rank; axis++) {
        if (given[axis] < 0)
            return SF_REFUSE("%s has a negative extent, %" PRId64 ", on axis %d", what, given[axis],
                             axis);
        if (!multiply(&count, sf_max(given[axis], 1)))
            return SF_REFUSE("the size of %s overflows", what);
        shape[axis] = given[axis];
    }
    return SAMEFOLD_OK;
}

static samefold_status read_strides(sf_layout *layout, const int64_t *strides, const char *what)
{
    const int size = sf_type(layout->type)->size;
    int64_t dense = 1;
    layout->end = size;
    for (int axis = layout->rank - 1; axis >= 0; axis--) {
        const int64_t extent = layout->shape[axis];
        const int64_t stride = extent <= 1 ? 0 : strides ? strides[axis] : dense;
        int64_t reach = stride == INT64_MIN ? INT64_MAX : sf_abs(stride);
        if (!multiply(&reach, size) || !multiply(&reach, sf_max(extent - 1, 0)) ||
            layout->end - layout->begin + reach > SF_LARGEST_SIZE)
            return SF_REFUSE("the size of %s overflows", what);
        layout->strides[axis] = stride;
        layout->begin -= stride < 0 ? reach : 0;
        layout->end += stride < 0 ? 0 : reach;
        dense *= sf_max(extent, 1);
    }
    if (sf_element_count(layout->shape, layout->rank, SAMEFOLD_ALL_AXES) == 0)
        layout->begin = layout->end = 0;
    return SAMEFOLD_OK;
}

static samefold_status check_view(const samefold_array *array, const sf_layout *layout,
                                  const char *what)
{
    const int alignment = sf_type_alignment(layout->type);
    if (array->offset > SF_LARGEST_SIZE)
        return SF_REFUSE("the offset of %s overflows", what);
    if (layout->end == 0)
        return SAMEFOLD_OK;
    if (((uintptr_t)array->data + array->offset) % (unsigned)alignment != 0)
        return SF_REFUSE("%s is misaligned: %s elements must lie at a multiple of %d bytes", what,
                         sf_type(layout->type)->name, alignment);

    const int64_t begin = (int64_t)array->offset + layout->begin;
    const int64_t end = (int64_t)array->offset + layout->end;
    if (array->buffer_size != 0 && (begin < 0 || (uint64_t)end > array->buffer_size))
        return SF_REFUSE("%s reaches outside its buffer: it spans bytes %" PRId64 " to %" PRId64
                         " of %" PRIu64,
                         what, begin, end, array->buffer_size);
    return SAMEFOLD_OK;
}

samefold_status sf_array_read(const samefold_array *given, const char *what, sf_layout *layout,
                              sf_place *place, const char **name)
{
    samefold_array array;
    SF_TRY(
        sf_struct_read(&array, sizeof array, SF_SIZE_THROUGH(samefold_array, name), given, what));
    if (!sf_is_type(array.type))
        return SF_REFUSE("%s has no valid type (it is %d)", what, array.type);
    if (array.memory != SAMEFOLD_HOST && array.memory != SAMEFOLD_DEVICE)
        return SF_REFUSE("%s has memory %d, which is neither SAMEFOLD_HOST nor SAMEFOLD_DEVICE",
                         what, array.memory);

    *layout = (sf_layout){.type = (samefold_type)array.type, .rank = array.rank};
    SF_TRY(sf_shape_read(layout->shape, array.shape, array.rank, what));
    SF_TRY(read_strides(layout, array.strides, what));
    SF_TRY(check_view(&array, layout, what));

    *place = (sf_place){
        .memory = (samefold_memory)array.memory, .data = array.data, .offset = array.offset};
    if (name)
        *name = array.name;
    return SAMEFOLD_OK;
}

samefold_status sf_scalar_read(const sf_layout *layout, sf_place *place, const char *what)
{
    if (layout->rank != 0 || place->memory != SAMEFOLD_HOST)
        return SF_REFUSE("%s must have rank 0 and lie on the host; pass anything else as an input",
                         what);
    if (place->data)
        memcpy(place->value, (const char *)place->data + place->offset,
               (size_t)sf_type(layout->type)->size);
    return SAMEFOLD_OK;
}
