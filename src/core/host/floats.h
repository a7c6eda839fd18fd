/* Keeps the caller's floating-point environment (traps, rounding mode, flush-to-zero and exception
 * flags) apart from the library and its drivers. A driver computes on the thread that calls it, and
 * any thread that it starts inherits that thread's environment for good. */
#ifndef SF_FLOATS_H
#define SF_FLOATS_H

#include <fenv.h>

typedef struct sf_floats {
    fenv_t whole;
    unsigned vector_word; /* If not 0, it stands for the whole; see floats.c. */
} sf_floats;

/* Installs the default environment, and returns the one that it replaced. */
sf_floats sf_floats_reset(void);
void sf_floats_restore(const sf_floats *callers);

/* The default environment holds from here until the enclosing block is left, by any way. In
 * between, `sf_callers_floats` is the caller's. */
#define SF_DEFAULT_FLOATS()                                                                        \
    __attribute__((cleanup(sf_floats_restore), unused)) const sf_floats sf_callers_floats =        \
        sf_floats_reset()

#endif
