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
    SF_SCANS = 1 << 4,
    SF_DIFFERENCES = 1 << 5 /* It subtracts elements, so integers must not be rounded first. */
};

/* One way to hold and combine an operator's state. */
typedef struct sf_form {
    const char *file; /* In kernels/operators/. */
    /* The state's members, in order: this many of its value type, its real type, i32 and the
     * ordinal type. With none, it is one byte. */
    int values, reals, exponents, ordinals;
    int scales;         /* SF_SCALES, for files that can hold a sum at several scales. */
    bool wide_ordinals; /* It needs ordinals of 64 bits, however few elements there are. */
} sf_form;

typedef struct sf_operator_info {
    const char *name;
    int variant; /* SF_VARIANT, for files that serve two operators. */
    sf_family family;
    unsigned traits;
    samefold_op merger; /* What combines two finished results, if anything can. */
    sf_form form;       /* The usual one. planner/forms.c has those for particular types. */
} sf_operator_info;

bool sf_is_operator(int op);

/* `op` must be one. */
const sf_operator_info *sf_operator(samefold_op op);

/* Refuses a type that lacks the operator. */
samefold_status sf_check_operator_takes(samefold_op op, samefold_type type);

/* NULL if `op` on `input` can give `output`; otherwise what the output must be, for a message. */
const char *sf_output_requirement(samefold_op op, samefold_type input, samefold_type output);

#endif
