/* Hands out small buffers from one allocation, so that planning a new size need not call the
 * driver. It only keeps the accounts, and is not thread-safe. */
#ifndef SF_CUDA_ARENA_H
#define SF_CUDA_ARENA_H

#include <stdbool.h>
#include <stdint.h>

enum {
    SF_ARENA_SIZE = 8 << 20,
    SF_ARENA_PAGE_SIZE = 4 << 10,
    SF_ARENA_PAGE_COUNT = SF_ARENA_SIZE / SF_ARENA_PAGE_SIZE,
    /* Beside the work that needs a larger buffer, a call of the driver costs little. */
    SF_ARENA_LARGEST_BUFFER = 1 << 20
};

/* Start with zeros, and set `base` to SF_ARENA_SIZE bytes before taking any. */
typedef struct sf_arena {
    uint64_t base;
    uint16_t lengths[SF_ARENA_PAGE_COUNT]; /* In pages, at each buffer's first page; else 0. */
} sf_arena;

/* Gives the lowest address with room for `size` bytes, or 0 if there is none. */
uint64_t sf_arena_take(sf_arena *arena, uint64_t size);

/* Returns false if the buffer is not the arena's. */
bool sf_arena_give_back(sf_arena *arena, uint64_t address);

#endif
