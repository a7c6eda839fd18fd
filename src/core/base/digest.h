/* Hashes that are long enough to stand for what they were made from. */
#ifndef SF_DIGEST_H
#define SF_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sf_digest {
    uint64_t high;
    uint64_t low;
} sf_digest;

/* The digest of all that `earlier` stands for, followed by these bytes. Start from zeros. */
sf_digest sf_digest_add(sf_digest earlier, const void *bytes, size_t length);

static inline bool sf_digest_equal(sf_digest a, sf_digest b)
{
    return a.high == b.high && a.low == b.low;
}

#endif
