#include "dlpack.h"

/* A DLManagedTensorVersioned. */
typedef struct versioned_tensor {
    uint32_t major_version;
    uint32_t minor_version;
    void *manager;
    void (*deleter)(struct versioned_tensor *self);
    uint64_t flags;
    dlpack_tensor tensor;
} versioned_tensor;

enum { FLAG_READ_ONLY = 1 << 0, FLAG_IS_COPY = 1 << 1 };

const dlpack_tensor *dlpack_capsule_tensor(PyObject *capsule, bool *is_read_only)
{
    *is_read_only = false;
    /* Before version 1, the struct began with its tensor. */
    if (PyCapsule_IsValid(capsule, "dltensor"))
        return PyCapsule_GetPointer(capsule, "dltensor");
    const versioned_tensor *versioned = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    TRY(versioned);
    if (versioned->major_version != DLPACK_MAJOR_VERSION) {
        PyErr_Format(PyExc_BufferError, "the array has DLPack version %u",
                     versioned->major_version);
        return NULL;
    }
    *is_read_only = versioned->flags & (FLAG_READ_ONLY | FLAG_IS_COPY);
    return &versioned->tensor;
}

const dlpack_exchange *dlpack_capsule_exchange(PyObject *capsule)
{
    const dlpack_exchange *exchange = PyCapsule_GetPointer(capsule, "dlpack_exchange_api");
    TRY(exchange);
    while (exchange && exchange->major_version != DLPACK_MAJOR_VERSION)
        exchange = exchange->earlier_version;
    if (exchange && exchange->borrow)
        return exchange;
    PyErr_SetString(PyExc_BufferError, "the array's type lends no tensors of DLPack version 1");
    return NULL;
}
