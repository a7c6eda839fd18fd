/* What the library knows about each built-in operator. Its arithmetic is in kernels/operators/. */
#ifndef SF_OPERATORS_H
#define SF_OPERATORS_H

#include <stdbool.h>

#include "samefold.h"

/* Which outputs an operator can give, and so how its elements are converted. */
typedef enum sf_family {
    SF_TOTAL,    /* Any of at least the element's kind; works in the output's type. */
    SF_AVERAGE,  /* Likewise, but floating. */
    SF_MEASURE,  /* A real one; works on floating elements. */
    SF_ELEMENT,  /* The element's own type. This and the rest see elements unconverted. */
    SF_POSITION, /* An integer that can hold every position. */
    SF_NUMBER,   /* An integer. */
    SF_TRUTH     /* A bool or an integer. */
} sf_family;

enum {
    SF_ORDERS = 1 << 0,        /* It compares, which complex numbers do not allow. */
    SF_NEEDS_ELEMENT = 1 << 1, /* It has no result for an axis of length 0. */
    SF_EXACT = 1 << 2,         /* Any bracketing gives the same bits, even for floating types. */
    SF_USES_COUNT = 1 << 3,    /* finish() needs the number of elements. */
    SF_SCANS = 1 << 4
};

typedef struct sf_operator_info {
    const char *name;
    const char *file;
    int variant; /* SF_VARIANT, for files that serve two operators. */
    sf_family family;
    unsigned traits;
    /* The state's members: this many of its value type, real type and ordinal type; with none, it
     * is one byte. */
    struct {
        int values, reals, ordinals;
    } state;
    samefold_op merger; /* What combines two finished results, if anything can. */
} sf_operator_info;

bool sf_is_operator(int op);

/* `op` must be one. */
const sf_operator_info *sf_operator(samefold_op op);

/* NULL if `op` on `input` can give `output`; otherwise what the output must be, for a message. */
const char *sf_output_requirement(samefold_op op, samefold_type input, samefold_type output);

#endif
