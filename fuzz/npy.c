/* Any bytes are either refused with a message, or give a header whose sizes add up. */
#include "cli/files/npy.h"

#include <stdbool.h>

#include "fuzz.h"

static void check_data_size(const npy_header *header)
{
    uint64_t size = samefold_type_size(header->type);
    REQUIRE(size > 0);
    bool empty = false, overflowed = false;
    for (int axis = 0; axis < header->rank; axis++) {
        REQUIRE(header->shape[axis] >= 0);
        empty |= header->shape[axis] == 0;
        overflowed |= __builtin_mul_overflow(size, (uint64_t)header->shape[axis], &size);
    }
    REQUIRE(size == header->data_size && (empty || !overflowed));
}

static void check_rewritten(const npy_header *header)
{
    char bytes[NPY_MAX_WRITTEN_SIZE];
    const size_t size = npy_format(
        SAMEFOLD_ARRAY(.type = header->type, .rank = header->rank, .shape = header->shape), bytes);

    npy_header again;
    REQUIRE(npy_parse(bytes, size, &again) == DONE);
    REQUIRE(again.size == size && again.type == header->type && again.rank == header->rank);
    for (int axis = 0; axis < header->rank; axis++)
        REQUIRE(again.shape[axis] == header->shape[axis]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    failure_set_message("%s", "");
    npy_header header;
    if (npy_parse(data, size, &header) != DONE) {
        REQUIRE(*failure_message());
        return 0;
    }
    REQUIRE(header.size <= size && header.rank >= 0 && header.rank <= SAMEFOLD_MAX_RANK);
    check_data_size(&header);
    check_rewritten(&header);
    return 0;
}
