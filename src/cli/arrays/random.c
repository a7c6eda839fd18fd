/* Each element is a hash of its index, so an array is one map with no input. */
#include "random.h"

#include <stdio.h>

#include "types.h"

/* SplitMix64's mixing function. Both kernel languages have a 64-bit long. */
static const char hash[] = "unsigned long bits = (index0 + (seed << 40)) * 0x9e3779b97f4a7c15UL;\n"
                           "bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;\n"
                           "bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;\n"
                           "bits ^= bits >> 31;\n";

/* Fills the array as a flat list of `type` with `value`, an expression of `bits` and `limit`. */
static outcome fill(const cli_array *self, samefold_type type, const char *value, uint64_t seed,
                    uint64_t limit)
{
    const size_t size = samefold_type_size(type);
    const int64_t length = (int64_t)((self->size + size - 1) / size);
    const samefold_array *output = SAMEFOLD_ARRAY(.type = type, .memory = SAMEFOLD_DEVICE,
                                                  SAMEFOLD_SHAPE(length), .data = self->view.data);
    const samefold_array *scalars[] = {
        SAMEFOLD_ARRAY(.type = SAMEFOLD_U64, .data = &seed, .name = "seed"),
        SAMEFOLD_ARRAY(.type = SAMEFOLD_U64, .data = &limit, .name = "limit"),
    };
    const samefold_result *result = SAMEFOLD_RESULT(.value = value, .output = output);
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_SHAPE(length), .scalar_count = LENGTH(scalars),
                         .scalars = scalars, .body = hash, SAMEFOLD_RESULTS(result));
    return outcome_of(samefold_compute(self->context, problem, NULL));
}

/* Eight bytes from each hash, and one kernel for every type. */
static outcome fill_words(const cli_array *self, uint64_t seed, uint64_t mask)
{
    return fill(self, SAMEFOLD_U64, "bits & limit", seed, mask);
}

/* A multiple of the type's spacing just below 1, so that nothing rounds. */
static outcome fill_reals(const cli_array *self, uint64_t seed)
{
    const samefold_type type = part_type(self->view.type);
    const int precision = precision_of(type);
    const char *arithmetic = type == SAMEFOLD_F64 ? "double" : "float";
    char value[96];
    snprintf(value, sizeof value, "(%s)(%s)((long)bits >> %d) * 0x1p-%df", arithmetic,
             type == SAMEFOLD_F64 ? "long" : "int", 63 - precision, precision);
    return fill(self, type, value, seed, 0);
}

outcome random_fill(const cli_array *self, uint64_t seed)
{
    if (kind_of(self->view.type) >= KIND_REAL)
        return fill_reals(self, seed);
    if (self->view.type == SAMEFOLD_BOOL)
        return fill_words(self, seed, UINT64_C(0x0101010101010101));
    return random_fill_bits(self, seed);
}

outcome random_fill_below(const cli_array *self, uint64_t seed, uint64_t limit)
{
    return fill(self, self->view.type, "limit ? bits % limit : 0", seed, limit);
}

outcome random_fill_bits(const cli_array *self, uint64_t seed)
{
    return fill_words(self, seed, UINT64_MAX);
}
