/* Arguments that are hard for the functions, and the device's results for them. */
#ifndef TEST_FUNCTION_SAMPLES_H
#define TEST_FUNCTION_SAMPLES_H

#include "catalogue.h"
#include "support/device.h"

enum { SAMPLE_COUNT = 20000 };

/* The stream whose results bits.c has the digests of. */
#define RECORDED_STREAM ((test_random){1})

typedef struct samples {
    const samefold_array *x;               /* For the functions of one argument. */
    const samefold_array *base, *exponent; /* For pow. */
    const samefold_array *results[FUNCTION_COUNT];
} samples;

/* Special values, and then random ones. A stream gives the same arguments on every host. */
samples compute_samples(samefold_type type, test_random stream);

#endif
