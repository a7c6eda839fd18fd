#include "core/planner/access.h"

#include "core/problem/types.h"

enum {
    /* Sliding a span into place pays in the widest unit from this size on, and in words below. */
    WIDE_SHIFT_SPAN = 32,
    /* The registers that one array's spans may fill, in bytes. */
    LARGEST_SPANS = 256
};

int64_t sf_pack_count(const sf_geometry *geometry, sf_patch patch)
{
    const int64_t line = geometry->kept.axes[0].extent;
    return line == 0 ? 0 : geometry->kept.count / line * sf_divide_up(line, patch.width);
}

int64_t sf_patch_count(const sf_geometry *geometry, sf_patch patch)
{
    const int64_t line =
        patch.restarts ? geometry->reduced.axes[0].extent : geometry->reduced.count;
    return line == 0 ? 0 : geometry->reduced.count / line * sf_divide_up(line, patch.height);
}

bool sf_crosses_lines(const sf_geometry *geometry, sf_patch patch)
{
    return geometry->reduced.rank > 1 && !patch.restarts &&
           (patch.floats || geometry->reduced.axes[0].extent % patch.height != 0);
}

bool sf_stays_inside(const sf_problem *problem)
{
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_elementwise(problem, &problem->operands[i]))
            return true;
    return problem->is_chain;
}

/* The largest power of two, up to `limit`, that divides `bytes`. */
static int64_t common_alignment(int64_t limit, int64_t bytes)
{
    return (bytes | limit) & -(bytes | limit);
}

/* Narrows `alignment` by every move that a block's start can make along `axes`. */
static int64_t align_along(int64_t alignment, const sf_axes *axes, int operand, int64_t size,
                           int64_t block_length, bool crosses)
{
    const sf_axis *inner = &axes->axes[0];
    const int64_t hop =
        crosses ? common_alignment(block_length & -block_length, inner->extent) : block_length;
    if (inner->extent > hop)
        alignment = common_alignment(alignment, inner->strides[operand] * size * hop);
    for (int axis = 1; axis < axes->rank; axis++)
        alignment = common_alignment(alignment, axes->axes[axis].strides[operand] * size);
    return alignment;
}

/* Lays out a block. Returns false if its elements lie too far apart to be worth moving as one. */
static bool lay_out(sf_access *access, int64_t size, bool written)
{
    const int64_t down = sf_abs(access->stride_down), across = sf_abs(access->stride_across);
    if (down > LARGEST_SPANS || across > LARGEST_SPANS)
        return false;
    const int64_t rows = down != 0 ? access->block_height : 1;
    const int64_t columns = across != 0 ? access->block_width : 1;
    if (down != 0 && across != 0 && down < columns * across && across < rows * down)
        return false;

    access->first = (access->stride_down < 0 ? (rows - 1) * down : 0) +
                    (access->stride_across < 0 ? (columns - 1) * across : 0);
    access->span_size = ((rows - 1) * down + (columns - 1) * across + 1) * size;
    /* A span with gaps still pays if each widest access brings two elements. */
    return access->span_size == rows * columns * size ||
           (!written && 2 * access->span_size <= rows * columns * SF_VECTOR_SIZE);
}

/* Returns false if no unit suits the span. */
static bool choose_unit(sf_access *access, int64_t alignment, samefold_type type, bool inside)
{
    const int64_t size = access->span_size;
    if (size == sf_type_alignment(type))
        return true;
    const int64_t widest = inside ? common_alignment(SF_VECTOR_SIZE, size)
                                  : sf_min(SF_VECTOR_SIZE, sf_ceil_power_of_two(size));
    access->unit = sf_min(widest, alignment);
    /* Two elements take fewer instructions to load singly than to slide. */
    const bool slides_words = access->unit < 4 && size >= 4 && size > 2 * sf_type(type)->size;
    if (!inside && access->unit < widest && (size >= WIDE_SHIFT_SPAN || slides_words)) {
        access->unit = size >= WIDE_SHIFT_SPAN ? SF_VECTOR_SIZE : 4;
        access->shifts = true;
    }
    return access->unit >= 4;
}

sf_access sf_choose_access(const sf_job *job, sf_patch patch, int operand)
{
    const sf_geometry *geometry = job->geometry;
    const sf_operand *array = &job->problem->operands[operand];
    const int64_t size = sf_type(array->layout.type)->size;
    const bool crosses = sf_crosses_lines(geometry, patch);
    const bool inside = sf_stays_inside(job->problem);
    const bool stitches = patch.stitches && crosses && patch.width == 1 && !inside;
    const int64_t shortest_line = (stitches ? 1 : SF_LONG_LINE_PATCHES) * patch.height;
    const bool tall_blocks = !crosses || (sf_stride_down(geometry, operand) != 0 &&
                                          geometry->reduced.axes[0].extent >= shortest_line);

    /* Patches start at multiples of their height among the positions of the whole. */
    const int64_t lag = job->problem->part.first_position % SF_VECTOR_SIZE;

    /* The whole patch, a column of it, a row of it, one element: the first that suits. */
    for (int shape = tall_blocks ? 0 : 2; shape < 4; shape++) {
        sf_access access = {.block_height = shape < 2 ? patch.height : 1,
                            .block_width = shape % 2 == 0 ? patch.width : 1};
        access.stride_down = access.block_height > 1 ? sf_stride_down(geometry, operand) : 0;
        access.stride_across = access.block_width > 1 ? sf_stride_across(geometry, operand) : 0;
        const int64_t blocks =
            patch.height / access.block_height * (patch.width / access.block_width);
        if (!lay_out(&access, size, array->role == SF_OUTPUT) ||
            (shape < 3 && (blocks * access.span_size > LARGEST_SPANS ||
                           access.block_height * access.block_width == 1)))
            continue;

        int64_t alignment = common_alignment(
            SF_VECTOR_SIZE,
            sf_misalignment(&array->place) -
                (access.first + lag * access.stride_down - geometry->origins[operand]) * size);
        alignment =
            align_along(alignment, &geometry->kept, operand, size, access.block_width, false);
        alignment = align_along(alignment, &geometry->reduced, operand, size,
                                patch.floats ? 1 : access.block_height, crosses);
        access.stitches = stitches && access.block_height > 1;
        if (choose_unit(&access, alignment, array->layout.type, inside))
            return access;
    }
    return (sf_access){.block_height = 1, .block_width = 1, .span_size = size};
}
