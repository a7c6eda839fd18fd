/* Arrays from DLPack, the exchange format of PyTorch, CuPy, JAX and NumPy. */
#ifndef SAMEFOLD_DLPACK_H
#define SAMEFOLD_DLPACK_H

#include "samefold.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Fills `array`, whose `struct_size` must be set, with a view of `tensor`: a DLTensor of any
 * version of DLPack. The array borrows the tensor's data, shape and strides, and copies nothing.
 * A tensor on a device other than the host or the context's own is refused.
 *
 * A DLTensor names no stream: run on the one that produced it, or wait for that first. */
SAMEFOLD_API samefold_status samefold_array_from_dlpack(const samefold_context *context,
                                                        const void *tensor, samefold_array *array);

#ifdef __cplusplus
}
#endif

#endif
