/* A bound on an expression's C type, from the types that its text mentions. Only the compiler knows
 * the type itself, and planning does not ask it. */
#ifndef SF_MENTIONS_H
#define SF_MENTIONS_H

#include "core/problem/problem.h"

typedef struct sf_mentions {
    /* The last of bool, i32, i64, u64, f32 and f64 that the value might have. Bool is only for a
     * comparison or a logical operation. i32 and i64 hold every value that it can have. */
    samefold_type widest;
    bool negative; /* Whether it mentions anything that can be below 0. */
} sf_mentions;

/* Takes in the body and the source too, if `value` uses any name that they might define. */
sf_mentions sf_find_mentions(const sf_problem *problem, const char *value);

#endif
