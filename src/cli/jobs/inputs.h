/* The arrays and scalars that a command names. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "../arrays/array.h"
#include "request.h"

typedef struct cli_input {
    cli_array array;
    char name[SAMEFOLD_MAX_NAME + 1];
    bool is_scalar;
    bool is_random; /* Its elements are still to be made, from `seed`. */
    uint64_t seed;
} cli_input;

/* Self-referential, like an array. */
typedef struct cli_inputs {
    cli_input items[MAX_REQUEST_INPUTS]; /* In the command's order. */
    uint32_t array_count;
    uint32_t scalar_count;
    const samefold_array *arrays[MAX_REQUEST_INPUTS];
    const samefold_array *scalars[MAX_REQUEST_INPUTS];
} cli_inputs;

/* `text` is TYPE:SHAPE, or what array_read() takes. */
outcome input_open_array(cli_input *self, const char *text, uint64_t seed);

/* `self` starts as all zeros, and needs closing even after a failure. */
outcome inputs_open(cli_inputs *self, const cli_request *request);
void inputs_close(cli_inputs *self);

/* Complex before real before integer, then by size, then the first. */
samefold_type inputs_widest_type(const cli_inputs *self);

#endif
