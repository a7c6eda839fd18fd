/* One array, as the library takes it. */
#ifndef OPERAND_H
#define OPERAND_H

#include "dlpack.h"
#include "samefold.h"

/* `array` points into the struct, which must therefore stay where it is. */
typedef struct operand {
    samefold_array array;
    int64_t shape[SAMEFOLD_MAX_RANK];
    int64_t strides[SAMEFOLD_MAX_RANK];
} operand;

/* Reads a samefold._core.views.View. */
bool operand_from_view(operand *target, PyObject *view);
bool operand_from_tensor(operand *target, const samefold_context *context,
                         const dlpack_tensor *tensor);

/* Shapes and strides, from and to tuples. */
bool extents_read(PyObject *tuple, int64_t extents[SAMEFOLD_MAX_RANK], int32_t *rank);
PyObject *extents_write(const int64_t *extents, int32_t rank);

/* The output that a result needs. With `keeps_axes` the reduced axes stay, with extent 1. */
bool output_describe(const samefold_problem *problem, uint32_t result, bool keeps_axes,
                     samefold_output_info *info);

FUNCTION(read_dlpack);

#endif
