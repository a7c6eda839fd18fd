/* What the examples share: stopping on an error, and repeatable random data. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <samefold.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void expect(bool condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static inline void check(samefold_status status)
{
    if (status != SAMEFOLD_OK)
        expect(false, samefold_error_message());
}

/* The device that SAMEFOLD_BACKEND names, or else the best one. */
static inline samefold_context *open_device(void)
{
    samefold_context *context;
    check(samefold_context_create(NULL, &context));
    return context;
}

/* A new device buffer that holds a copy of `host`. */
static inline void *to_device(samefold_context *context, const void *host, size_t size)
{
    void *buffer;
    check(samefold_allocate(context, size, &buffer));
    check(samefold_upload(context, buffer, 0, host, size));
    return buffer;
}

/* In [0, 1), and the same sequence everywhere. */
static inline double uniform(void)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) * 0x1p-53;
}

#endif
