#include "backend_cuda/arena.h"

uint64_t sf_arena_take(sf_arena *arena, uint64_t size)
{
    const uint64_t length = (size + SF_ARENA_PAGE_SIZE - 1) / SF_ARENA_PAGE_SIZE;
    uint64_t first = 0; /* The pages from here to `page` are free. */
    for (uint64_t page = 0; page < SF_ARENA_PAGE_COUNT;) {
        if (arena->lengths[page] > 0) {
            page += arena->lengths[page];
            first = page;
        } else if (++page - first == length) {
            arena->lengths[first] = (uint16_t)length;
            return arena->base + first * SF_ARENA_PAGE_SIZE;
        }
    }
    return 0;
}

bool sf_arena_give_back(sf_arena *arena, uint64_t address)
{
    if (!arena->base || address - arena->base >= SF_ARENA_SIZE)
        return false;
    arena->lengths[(address - arena->base) / SF_ARENA_PAGE_SIZE] = 0;
    return true;
}
