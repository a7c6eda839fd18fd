/* Samples of the kernels that a GPU gets, for checks that need no device. */
#ifndef TEST_KERNELS_H
#define TEST_KERNELS_H

#include "portability/samples.h"

/* Is called once for each distinct text. `origin` is its schedule, a tab, and its problem. */
typedef void kernel_check(const char *text, const char *origin);

/* Every kernel file, operator, type and function. `device` is the H100, or a variant of it. */
void sample_kernels(const sf_capabilities *device, kernel_check *check);

/* Every schedule as any GPU plans it, and some large problems. With more effort, the above too. */
void sample_planned_kernels(const sf_capabilities *device, kernel_check *check);

/* Calls it for the kernel of the device's trial. */
void sample_trial(const sf_capabilities *device, kernel_check *check);

/* Whether a shell command succeeds with `text` as its input. */
bool sample_is_accepted(const char *command, const char *text);

#endif
