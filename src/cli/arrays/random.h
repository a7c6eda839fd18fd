/* Random arrays, made on the device. A seed gives the same elements on every device. */
#ifndef CLI_RANDOM_H
#define CLI_RANDOM_H

#include "array.h"

/* Each fills an array that array_move_to_device() has placed. */

/* Real numbers and complex parts are uniform in [-1, 1), and integers over their whole range. */
outcome random_fill(const cli_array *self, uint64_t seed);

/* Integers, uniform in [0, limit). */
outcome random_fill_below(const cli_array *self, uint64_t seed, uint64_t limit);

/* Any bits at all, whatever the type. */
outcome random_fill_bits(const cli_array *self, uint64_t seed);

#endif
