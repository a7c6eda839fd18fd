/* A bound on an expression's C type from the types that its text mentions, for where inference.h
 * cannot tell the type itself. */
#ifndef SF_MENTIONS_H
#define SF_MENTIONS_H

#include "core/problem/inference.h"

typedef struct sf_mentions {
    samefold_type widest; /* The greatest bound. */
    bool has_unsigned;    /* A u32 or a u64. */
    bool has_f64_operand;
} sf_mentions;

/* A bound is the first of bool, i32, i64, u64, f32 and f64 that holds every value of a type. */
samefold_type sf_bound_of(samefold_type type);

/* Takes in the body and the source too, if `text` uses any name that they might define. */
sf_mentions sf_find_mentions(const sf_scope *scope, const char *text);

#endif
