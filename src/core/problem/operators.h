/* What the library knows about each built-in operator. Its arithmetic is in kernels/operators/. */
#ifndef SF_OPERATORS_H
#define SF_OPERATORS_H

#include <stdbool.h>

#include "kernel_names.h"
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
    SF_DIFFERENCES = 1 << 5, /* It subtracts elements, so integers must not be rounded first. */
    SF_ROUNDS_ONCE = 1 << 6, /* An exact sum: nothing is rounded but the result. */
    SF_RANKS = 1 << 7        /* An order statistic: it needs all of its elements at once. */
};

/* What is known of a fold when its form is chosen. A shortcut, which gives the same bits from a
 * smaller state, is only for states that stay inside one plan: a partial result's format has none.
 */
enum {
    SF_IF_INTEGERS = 1 << 0, /* Its value type is one of these. */
    SF_IF_COMPLEX = 1 << 1,
    SF_IF_MIXED = 1 << 2, /* See sf_result.mixes_integers. */
    /* A shortcut: no sum of squares can leave its real type's range, or SAMEFOLD_MAY_OVERFLOW. */
    SF_IF_SQUARES_FIT = 1 << 3,
    SF_IF_POSITIONS_PACK = 1 << 4, /* A shortcut: a value has 16 bits at most, and a position 32. */
    SF_IF_ESTIMATED = 1 << 5,      /* See sf_problem.estimates. */
    SF_IF_FINISHED = 1 << 6,       /* It leads to a result, and not to a partial one. */
    SF_IF_F64_IS_AMPLE = 1 << 7, /* A plain sum in f64 has many more right bits than the result. */
    SF_IF_SHORT = 1 << 8, /* It has at most 256 elements, so no sum is far beyond the greatest. */
    SF_IF_F64 = 1 << 9,   /* That is its real type. */
    /* Its elements are integers of at most so many bits. */
    SF_IF_UP_TO_16 = 1 << 10,
    SF_IF_UP_TO_32 = 1 << 11,
    /* Shortcuts: its real type holds any sum of such elements exactly, or of their squares. */
    SF_IF_SUM_IS_WHOLE = 1 << 12,
    SF_IF_SQUARES_ARE_WHOLE = 1 << 13
};

/* One way to hold and combine an operator's state. */
typedef struct sf_form {
    sf_file file;
    unsigned conditions; /* All of these must hold. */
    /* The state's members, in order: this many of its value type, its real type, i32 and the
     * ordinal type. With none, it is one byte. This alone decides the state's size, and the kernel
     * fails to compile if the file's `state` is larger. */
    int values, reals, exponents, ordinals;
    /* Before those, an exact sum has one of these for each part of its result: a sum of
     * kernels/exact/limbs.cl, or an estimate in this many 64-bit words. */
    bool limbs;
    int estimate_words;
    int sums; /* Or it starts with this many integers of 64 bits. */
    /* The file is for integers, whose width is SF_INTEGER_BITS. A measure then gets them in an i32,
     * or for more than 16 bits in an i64. */
    bool small_integers;
    bool is_short;      /* SF_SHORT, where SF_IF_SHORT holds. */
    int scales;         /* SF_SCALES, for files that can hold a sum at several scales. */
    bool wide_ordinals; /* It needs ordinals of 64 bits, however few elements there are. */
    bool rebases;       /* The file has rebase(), which moves a state's positions. */
    bool absorbs;       /* The file has absorb(); see kernels/parts/trees/fold.cl. */
    bool folds_runs;    /* The file has hold() and fold_run(); likewise. */
    bool needs_tally;   /* Its identity could change a result, so it must be kept from combine(). */
} sf_form;

/* How integer atomics can combine two states, where that is exact. */
typedef enum sf_encoding { SF_NO_ATOMICS, SF_ADDS, SF_KEEPS_LEAST, SF_KEEPS_GREATEST } sf_encoding;

enum { SF_MAX_FORMS = 6 };

typedef struct sf_operator_info {
    const char *name;
    sf_family family;
    unsigned traits;
    int variant;             /* SF_VARIANT, for files that serve two operators. */
    samefold_op combiner;    /* What combines two finished results, if anything can. */
    samefold_op in_bool;     /* What it becomes for an output of bool, if that differs. */
    samefold_op in_integers; /* Likewise, for an output of any integer type. */
    sf_encoding encoding;
    sf_form forms[SF_MAX_FORMS]; /* The first that applies is used. The last has no conditions. */
} sf_operator_info;

bool sf_is_operator(int op);

/* `op` must be one. */
const sf_operator_info *sf_operator(samefold_op op);

/* What `op` amounts to for this type of output. SAMEFOLD_NO_OP stays as it is. */
samefold_op sf_operator_for(samefold_op op, samefold_type output);

/* Refuses a type that lacks the operator. */
samefold_status sf_check_operator_takes(samefold_op op, samefold_type type);

/* NULL if `op` on `input` can give `output`; otherwise what the output must be, for a message. */
const char *sf_output_requirement(samefold_op op, samefold_type input, samefold_type output);

#endif
