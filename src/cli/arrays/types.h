/* What the program needs to know about element types and sizes. */
#ifndef CLI_TYPES_H
#define CLI_TYPES_H

#include <stdbool.h>

#include "../failure.h"

/* In rising order of what they can hold. */
typedef enum type_kind { KIND_BOOL, KIND_SIGNED, KIND_UNSIGNED, KIND_REAL, KIND_COMPLEX } type_kind;

static inline type_kind kind_of(samefold_type type)
{
    if (type >= SAMEFOLD_C64)
        return KIND_COMPLEX;
    if (type >= SAMEFOLD_F16)
        return KIND_REAL;
    if (type >= SAMEFOLD_U8)
        return KIND_UNSIGNED;
    return type >= SAMEFOLD_I8 ? KIND_SIGNED : KIND_BOOL;
}

/* The type of a complex number's parts. Any other type is its own. */
static inline samefold_type part_type(samefold_type type)
{
    if (kind_of(type) != KIND_COMPLEX)
        return type;
    return type == SAMEFOLD_C64 ? SAMEFOLD_F32 : SAMEFOLD_F64;
}

/* The bits in a real type's significand, with the leading one. */
static inline int precision_of(samefold_type type)
{
    switch (type) {
    case SAMEFOLD_F16:
        return 11;
    case SAMEFOLD_BF16:
        return 8;
    case SAMEFOLD_F32:
        return 24;
    default:
        return 53;
    }
}

/* The program's arrays are all dense, and have strides only for this. */
static inline bool is_column_major(const samefold_array *view)
{
    return view->strides != NULL;
}

/* The bytes in a dense array. As in NumPy, an empty axis does not excuse overflow in the others. */
static inline outcome dense_size(samefold_type type, int rank, const int64_t *shape, uint64_t *size)
{
    int64_t product = (int64_t)samefold_type_size(type);
    bool empty = false;
    for (int axis = 0; axis < rank; axis++) {
        if (shape[axis] == 0)
            empty = true;
        else if (__builtin_mul_overflow(product, shape[axis], &product))
            return REFUSE("the shape's size overflows 64 bits");
    }
    *size = empty ? 0 : (uint64_t)product;
    return DONE;
}

#endif
