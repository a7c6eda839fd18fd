/* Keeps the caller's floating-point environment (traps, rounding mode, flush-to-zero and exception
 * flags) apart from the library and its drivers. A driver computes on the thread that calls it, and
 * any thread that it starts inherits that thread's environment for good. */
#ifndef SF_FLOATS_H
#define SF_FLOATS_H

#include <fenv.h>

/* Installs the default environment, and returns the one that it replaced. */
static inline fenv_t sf_floats_reset(void)
{
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

static inline void sf_floats_restore(const fenv_t *callers)
{
    fesetenv(callers);
}

/* The default environment holds from here until the enclosing block is left, by any way. In
 * between, `sf_callers_floats` is the caller's. */
#define SF_DEFAULT_FLOATS()                                                                        \
    __attribute__((cleanup(sf_floats_restore), unused)) const fenv_t sf_callers_floats =           \
        sf_floats_reset()

#endif
