/* A partial's bytes: a header, each output's nodes, and a checksum. docs/partial-format.md is
 * the specification. */
#ifndef SF_FORMAT_H
#define SF_FORMAT_H

#include "core/problem/problem.h"
#include "samefold_partial.h"

/* Raise this whenever a node's layout or an operator's state changes its meaning. */
enum { SF_PARTIAL_VERSION = 2 };

typedef struct sf_header {
    char magic[8];
    uint32_t version;
    uint32_t node_size;
    uint64_t fingerprint;
    int64_t output_count;
    int64_t position_count; /* In the whole. */
    int64_t begin;
    int64_t end;
} sf_header;

/* The header of the problem's partials, apart from the three fields about positions. */
samefold_status sf_header_make(sf_header *header, const sf_problem *problem, int split_axis);

/* The bytes of one output's nodes. */
int64_t sf_record_size(const sf_header *header);

/* Makes a partial with this header and zeroed records. Seal it once they are filled in. */
samefold_status sf_partial_allocate(samefold_partial *partial, const sf_header *header);
void sf_partial_seal(const samefold_partial *partial);

static inline char *sf_partial_records(const samefold_partial *partial)
{
    return (char *)partial->bytes + sizeof(sf_header);
}

/* Checks that partial `number` of a caller's list is intact and has a version that can be read, and
 * gives its header. */
samefold_status sf_partial_open(const samefold_partial *partial, uint32_t number,
                                sf_header *header);

/* Checks that such a partial belongs to the reduction of `expected`, and that its size is right. */
samefold_status sf_partial_match(const samefold_partial *partial, uint32_t number,
                                 const sf_header *header, const sf_header *expected);

#endif
