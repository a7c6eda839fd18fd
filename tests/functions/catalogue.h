/* The functions of kernels/functions/, with what is promised and recorded of each. */
#ifndef TEST_CATALOGUE_H
#define TEST_CATALOGUE_H

#include <stdint.h>

typedef enum function_id {
    EXP2,
    EXPM1,
    LOG2,
    LOG1P,
    RSQRT,
    TANH,
    ERF,
    ERFC,
    SIN,
    COS,
    POW, /* The only one with two arguments. */
    FUNCTION_COUNT
} function_id;

typedef struct function_facts {
    const char *name;
    double bound; /* In ulp, for either precision. */
    /* pow has neither of these. */
    double hardest[2]; /* The argument with the greatest known error: in f32, and in f64. */
    uint64_t digest;   /* Of the results for every f32, as exhaustive.c computes it. */
} function_facts;

extern const function_facts catalogue[FUNCTION_COUNT];

#endif
