/* Keeps the caller's floating-point environment (traps, rounding mode, flush-to-zero and exception
 * flags) apart from the library and its drivers. A driver computes on the thread that calls it, and
 * any thread that it starts inherits that thread's environment for good. */
#ifndef SF_FLOATS_H
#define SF_FLOATS_H

#include <fenv.h>
#include <stdbool.h>

typedef struct sf_floats {
    bool saved;
    fenv_t environment;
} sf_floats;

/* If `wanted`, installs the default environment, and returns the one that it replaced. */
static inline sf_floats sf_floats_reset(bool wanted)
{
    sf_floats callers = {.saved = wanted};
    if (wanted) {
        fegetenv(&callers.environment);
        fesetenv(FE_DFL_ENV);
    }
    return callers;
}

static inline void sf_floats_restore(const sf_floats *callers)
{
    if (callers->saved)
        fesetenv(&callers->environment);
}

/* The default environment holds from here until the enclosing block is left, by any way. In
 * between, `sf_callers_floats` is the caller's. */
#define SF_DEFAULT_FLOATS() SF_DEFAULT_FLOATS_IF(true)
#define SF_DEFAULT_FLOATS_IF(wanted)                                                               \
    __attribute__((cleanup(sf_floats_restore), unused)) const sf_floats sf_callers_floats =        \
        sf_floats_reset(wanted)

#endif
