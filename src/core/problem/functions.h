/* Samefold's own mathematical functions, which expressions call as f32_NAME and f64_NAME. */
#ifndef SF_PROBLEM_FUNCTIONS_H
#define SF_PROBLEM_FUNCTIONS_H

#include "core/text/tokens.h"
#include "kernel_names.h"

typedef struct sf_function {
    const char *name;
    sf_file file; /* SF_NO_FILE if every kernel has it. */
} sf_function;

enum { SF_FUNCTIONS = 13 };
extern const sf_function sf_functions[SF_FUNCTIONS];

/* The one with this NAME, or NULL. */
const sf_function *sf_function_named(sf_token name);

#endif
