/* Reads the problem that every call on partials is given. */
#ifndef SF_BLOCK_H
#define SF_BLOCK_H

#include "core/partial/format.h"

typedef struct sf_block {
    sf_problem problem;
    int split_axis;
    sf_header header; /* Apart from the fields about positions. */
} sf_block;

samefold_status sf_block_read(sf_block *block, const samefold_problem *given);

#endif
