/* The parts of DLPack 1.x that the extension reads. Distributions' dlpack.h predates them. */
#ifndef DLPACK_H
#define DLPACK_H

#include "python_api.h"

#include <stdint.h>

enum { DLPACK_MAJOR_VERSION = 1 };

/* A DLTensor. The library reads the type. */
typedef struct dlpack_tensor {
    void *data;
    int32_t device_type;
    int32_t device_number;
    int32_t rank;
    uint32_t type;
    const int64_t *shape;
    const int64_t *strides;
    uint64_t byte_offset;
} dlpack_tensor;

/* A DLPackExchangeAPI: C functions that an array type offers in place of its __dlpack__ method.
 * They return 0, or else have raised an exception. */
typedef struct dlpack_exchange {
    uint32_t major_version;
    uint32_t minor_version;
    const struct dlpack_exchange *earlier_version;
    void *owning_functions[3];
    int (*borrow)(void *array, dlpack_tensor *tensor); /* May be NULL. */
    int (*current_stream)(int32_t device_type, int32_t device_number, void **stream);
} dlpack_exchange;

/* The tensor in a capsule from __dlpack__. It lasts as long as the capsule, which stays unused and
 * so frees it. */
const dlpack_tensor *dlpack_capsule_tensor(PyObject *capsule, bool *is_read_only);

/* The table in a type's __dlpack_c_exchange_api__. */
const dlpack_exchange *dlpack_capsule_exchange(PyObject *capsule);

#endif
