/* What each operator does to one element, to two neighbours, and to the root of the tree. */
#ifndef REFERENCE_OPERATORS_H
#define REFERENCE_OPERATORS_H

#include "reference/reference.h"

__extension__ typedef __int128 ref_wide;

typedef struct ref_state {
    int64_t count;        /* The elements below this node: 0 for a hole. */
    ref_value value;      /* The sum, extreme, significand of a product, or pivot. */
    ref_value second;     /* A mean's reduced sum, or a variance's offset. */
    int64_t position;     /* Of the extreme. */
    int64_t exponents[2]; /* Of a product's two parts. */
    double others;        /* logsumexp's sum. */
    double squares[3];    /* Sums of squares: plain, magnified and reduced. */
    ref_wide sums[2];     /* For the variance of small integers: of them, and of their squares. */
} ref_state;

ref_state ref_lift(const ref_operator *how, const ref_element *element);
ref_state ref_combine(const ref_operator *how, ref_state left, ref_state right);
ref_value ref_finish(const ref_operator *how, ref_state root);

#endif
