#include "samefold_dlpack.h"

#include <string.h>

#include "core/base/numbers.h"
#include "core/base/structs.h"
#include "core/runtime/context.h"

/* The layout of a DLTensor, which no version of DLPack changes. It is repeated here so that every
 * build of the library has the function. */
typedef struct dlpack_tensor {
    void *data;
    int32_t device_type;
    int32_t device_number;
    int32_t rank;
    uint8_t type_code;
    uint8_t bits;
    uint16_t vector_width; /* DLPack calls it `lanes`. */
    const int64_t *shape;
    const int64_t *strides;
    uint64_t byte_offset;
} dlpack_tensor;

enum { CODE_INT = 0, CODE_UINT = 1, CODE_FLOAT = 2, CODE_BFLOAT = 4, CODE_COMPLEX = 5, CODE_BOOL };

static const struct {
    uint8_t code;
    uint8_t bits;
    samefold_type type;
} types[] = {
    {CODE_BOOL, 8, SAMEFOLD_BOOL},      {CODE_INT, 8, SAMEFOLD_I8},
    {CODE_INT, 16, SAMEFOLD_I16},       {CODE_INT, 32, SAMEFOLD_I32},
    {CODE_INT, 64, SAMEFOLD_I64},       {CODE_UINT, 8, SAMEFOLD_U8},
    {CODE_UINT, 16, SAMEFOLD_U16},      {CODE_UINT, 32, SAMEFOLD_U32},
    {CODE_UINT, 64, SAMEFOLD_U64},      {CODE_FLOAT, 16, SAMEFOLD_F16},
    {CODE_BFLOAT, 16, SAMEFOLD_BF16},   {CODE_FLOAT, 32, SAMEFOLD_F32},
    {CODE_FLOAT, 64, SAMEFOLD_F64},     {CODE_COMPLEX, 64, SAMEFOLD_C64},
    {CODE_COMPLEX, 128, SAMEFOLD_C128},
};

static samefold_status read_type(const dlpack_tensor *tensor, int32_t *type)
{
    if (tensor->vector_width != 1)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "the tensor's type has %d lanes; give the lanes an axis of their own",
                       tensor->vector_width);
    for (size_t i = 0; i < SF_LENGTH(types); i++) {
        if (types[i].code == tensor->type_code && types[i].bits == tensor->bits) {
            *type = (int32_t)types[i].type;
            return SAMEFOLD_OK;
        }
    }
    return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED, "no type matches DLPack's code %d with %d bits",
                   tensor->type_code, tensor->bits);
}

static samefold_status read_memory(const samefold_context *context, const dlpack_tensor *tensor,
                                   int32_t *memory)
{
    const int32_t place = tensor->device_type;
    const bool on_host = place == SF_DLPACK_CPU || place == SF_DLPACK_PINNED;
    /* Opaque handles name their own device, and producers number those as they like. */
    const bool same_number =
        !context->description.flat_addresses || tensor->device_number == context->device_number;
    const bool on_device = (place == (int32_t)context->backend->dlpack_device && same_number) ||
                           (place == SF_DLPACK_MANAGED && context->description.flat_addresses);
    if (!on_host && !on_device)
        return SF_REFUSE("the tensor is on device %d of DLPack's type %d, which a context on %s:%d "
                         "cannot reach",
                         tensor->device_number, place, context->backend->name,
                         context->device_number);
    *memory = on_host ? SAMEFOLD_HOST : SAMEFOLD_DEVICE;
    return SAMEFOLD_OK;
}

samefold_status samefold_array_from_dlpack(const samefold_context *context, const void *tensor,
                                           samefold_array *array)
{
    if (!context || !tensor)
        return SF_REFUSE("%s is NULL", context ? "tensor" : "context");
    dlpack_tensor given;
    memcpy(&given, tensor, sizeof given);
    samefold_array ours = {
        .rank = given.rank,
        .shape = given.shape,
        .strides = given.strides,
        .data = given.data,
        .offset = given.byte_offset,
    };
    SF_TRY(read_type(&given, &ours.type));
    SF_TRY(read_memory(context, &given, &ours.memory));
    return sf_struct_write(array, &ours, sizeof ours, SF_SIZE_THROUGH(samefold_array, name),
                           "array");
}
