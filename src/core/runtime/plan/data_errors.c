#include "core/runtime/plan/data_errors.h"

#include <inttypes.h>
#include <string.h>

#include "core/runtime/plan/transfer.h"

static const uint32_t no_errors[SF_DATA_ERROR_KINDS] = {
    [SF_BAD_TABLE_INDEX] = SF_NO_DATA_ERROR,
    [SF_BAD_KEY] = SF_NO_DATA_ERROR,
    [SF_BAD_OFFSET] = SF_NO_DATA_ERROR,
};

static samefold_status clear(const samefold_context *context, void *record, void *stream)
{
    const sf_backend *backend = context->backend;
    SF_TRY(backend->upload(context->device, stream, record, 0, no_errors, sizeof no_errors));
    return backend->wait(context->device, stream);
}

samefold_status sf_data_errors_create(const samefold_context *context, void **record)
{
    return context->backend->allocate_own(context->device, sizeof no_errors, no_errors, record);
}

/* Kernels cannot record a greater position than this. */
static const char *or_later(uint32_t position)
{
    return position == SF_NO_DATA_ERROR - 1 ? " or later" : "";
}

static samefold_status report(const sf_problem *problem, const uint32_t *found)
{
    const uint32_t offset = found[SF_BAD_OFFSET];
    if (offset != SF_NO_DATA_ERROR)
        return SF_FAIL(SAMEFOLD_ERROR_DATA,
                       "the offset at position %" PRIu32
                       "%s lies outside the input, or below the offset before it",
                       offset, or_later(offset));
    const uint32_t key = found[SF_BAD_KEY];
    if (key != SF_NO_DATA_ERROR)
        return SF_FAIL(SAMEFOLD_ERROR_DATA,
                       "the key at position %" PRIu32 "%s names none of the %" PRId64 " bins", key,
                       or_later(key), problem->bin_count);

    const char *name = "";
    for (const sf_operand *operand = problem->operands;
         operand < problem->operands + problem->array_count; operand++)
        if (operand->role == SF_TABLE && (uint32_t)operand->number == found[SF_BAD_TABLE_INDEX])
            name = operand->name;
    return SF_FAIL(SAMEFOLD_ERROR_DATA,
                   "an index into table %" PRIu32 ", \"%s\", was out of range and read as 0",
                   found[SF_BAD_TABLE_INDEX], name);
}

samefold_status sf_data_errors_collect(const samefold_context *context, const sf_problem *problem,
                                       void *record, void *stream)
{
    uint32_t found[SF_DATA_ERROR_KINDS];
    const sf_backend *backend = context->backend;
    const samefold_status status =
        backend->download(context->device, stream, found, record, 0, sizeof found);
    SF_TRY(sf_settle(context, stream, status));
    if (memcmp(found, no_errors, sizeof found) == 0)
        return SAMEFOLD_OK;
    SF_TRY(clear(context, record, stream));
    return report(problem, found);
}
