#include "core/base/structs.h"

#include <string.h>

#include "core/base/error.h"

/* No struct will grow this large: a greater `struct_size` is uninitialised memory. */
enum { LARGEST_STRUCT = 4096 };

static samefold_status read_size(const void *theirs, size_t first_size, const char *what,
                                 uint32_t *size)
{
    if (!theirs)
        return SF_REFUSE("%s is NULL", what);
    memcpy(size, theirs, sizeof *size);
    if (*size < first_size || *size > LARGEST_STRUCT)
        return SF_REFUSE("%s has struct_size %u; set it to the size of the struct", what, *size);
    return SAMEFOLD_OK;
}

samefold_status sf_struct_read(void *ours, size_t size, size_t first_size, const void *theirs,
                               const char *what)
{
    uint32_t their_size;
    SF_TRY(read_size(theirs, first_size, what, &their_size));
    for (size_t i = size; i < their_size; i++)
        if (((const unsigned char *)theirs)[i] != 0)
            return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                           "%s sets a field that this version of Samefold does not have", what);
    memset(ours, 0, size);
    memcpy(ours, theirs, their_size < size ? their_size : size);
    return SAMEFOLD_OK;
}

samefold_status sf_struct_write(void *theirs, const void *ours, size_t size, size_t first_size,
                                const char *what)
{
    uint32_t their_size;
    SF_TRY(read_size(theirs, first_size, what, &their_size));
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, their_size < size ? their_size : size);
    memcpy(theirs, &their_size, sizeof their_size);
    return SAMEFOLD_OK;
}
