/* The ready-made chains of samefold.h, chosen at run time. */
#ifndef NORMALIZATIONS_H
#define NORMALIZATIONS_H

#include "python_api.h"
#include "samefold.h"

typedef struct normalization {
    uint32_t count;
    samefold_result steps[SAMEFOLD_MAX_RESULTS];
    const samefold_result *list[SAMEFOLD_MAX_RESULTS];
} normalization;

/* `name` is that of the Python function. The other arguments are the macros'. */
bool normalization_make(normalization *chain, const char *name, uint32_t axes, const char *value,
                        const samefold_array *output);

FUNCTION(describe_normalization);

#endif
