/* The host's clock. */
#ifndef SF_CLOCK_H
#define SF_CLOCK_H

#include <time.h>

/* Since an arbitrary moment; never goes back. */
static inline double sf_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
