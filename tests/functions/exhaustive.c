/* Tries every f32 argument of the one-argument functions, against the vendor's f64 functions on the
 * device that SAMEFOLD_BACKEND chooses. It fails if an error passes its bound, or if the results
 * are not those recorded.
 *
 *     functions_exhaustive [STEP [NAME...]]
 *
 * A STEP above 1 tries only every STEPth bit pattern, which has no recorded digest. */
#include <inttypes.h>
#include <samefold.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "catalogue.h"

/* The error is in ulp, and is infinite for a wrong sign, infinity or NaN. The digest is the sum of
 * a hash of each argument with its result. */
static const char source[] =
    "FUNCTION f64 error_of(f32 given, f64 exact)\n"
    "{\n"
    "    const f32 nearest = (f32)exact;\n"
    "    if (given != given || exact != exact)\n"
    "        return given != given && exact != exact ? 0 : INFINITY;\n"
    "    if ((f32_to_bits(given) ^ f32_to_bits(nearest)) >> 31)\n"
    "        return INFINITY;\n"
    "    if (fabs(nearest) == INFINITY)\n"
    "        return given == nearest ? 0 : INFINITY;\n"
    "    const f64 power = f64_from_bits(f64_to_bits(exact) & 0x7ff0000000000000);\n"
    "    return fabs(given - exact) / f64_max(power, 0x1p-126) * 0x1p23;\n"
    "}\n"
    "FUNCTION u64 hash_of(u32 argument, f32 given)\n"
    "{\n"
    "    const u32 bits = given != given ? 0x7fc00000 : f32_to_bits(given);\n"
    "    const u64 mixed = ((u64)argument << 32 | bits) * 0x9e3779b97f4a7c15;\n"
    "    return (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15;\n"
    "}\n";

typedef struct findings {
    double error;
    int64_t place; /* Of the greatest error. */
    uint64_t digest;
} findings;

#define FOLD(operator, text, type_, address)                                                       \
    SAMEFOLD_RESULT(.op = (operator), .axes = SAMEFOLD_ALL_AXES, .value = (text),                  \
                    .value_type = (operator) == SAMEFOLD_SUM ? SAMEFOLD_U64 : SAMEFOLD_F64,        \
                    .output = SAMEFOLD_ARRAY(.type = (type_), .data = (address)))

static samefold_status survey(samefold_context *context, const char *name, uint32_t step,
                              findings *found)
{
    char body[256];
    snprintf(body, sizeof body,
             "const u32 bits = (u32)index0 * step;\n"
             "const f32 x = f32_from_bits(bits), given = f32_%s(x);\n"
             "const f64 error = error_of(given, %s((f64)x));\n",
             name, name);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_SHAPE((int64_t)(UINT32_MAX / step) + 1), .source = source, .body = body,
        SAMEFOLD_SCALARS(SAMEFOLD_ARRAY(.name = "step", .type = SAMEFOLD_U32, .data = &step)),
        SAMEFOLD_RESULTS(FOLD(SAMEFOLD_MAX, "error", SAMEFOLD_F64, &found->error),
                         FOLD(SAMEFOLD_ARGMAX, "error", SAMEFOLD_I64, &found->place),
                         FOLD(SAMEFOLD_SUM, "hash_of(bits, given)", SAMEFOLD_U64, &found->digest)));
    return samefold_compute(context, problem, NULL);
}

static bool passes(samefold_context *context, const function_facts *function, uint32_t step)
{
    findings found;
    if (survey(context, function->name, step, &found) != SAMEFOLD_OK) {
        fprintf(stderr, "%s: %s\n", function->name, samefold_error_message());
        return false;
    }
    const uint32_t bits = (uint32_t)found.place * step;
    float argument;
    memcpy(&argument, &bits, sizeof argument);
    const bool is_accurate = found.error <= function->bound;
    const bool differs = step == 1 && found.digest != function->digest;
    printf("%-5s  %.4f ulp at %-16a  digest 0x%016" PRIx64 "%s%s\n", function->name, found.error,
           argument, found.digest, is_accurate ? "" : "  OVER ITS BOUND",
           differs ? "  NOT AS RECORDED" : "");
    fflush(stdout);
    return is_accurate && !differs;
}

static function_id find(const char *name)
{
    function_id id = 0;
    while (id < POW && strcmp(catalogue[id].name, name) != 0)
        id++;
    return id;
}

int main(int argc, char **argv)
{
    const long long step = argc > 1 ? strtoll(argv[1], NULL, 10) : 1;
    bool chosen[FUNCTION_COUNT] = {0};
    for (int i = 2; i < argc; i++)
        chosen[find(argv[i])] = true;
    if (step < 1 || step > UINT32_MAX || chosen[POW]) {
        fputs("usage: functions_exhaustive [STEP [NAME...]], with names such as erf\n", stderr);
        return 2;
    }

    samefold_context *context;
    samefold_device_info device = {.struct_size = sizeof device};
    if (samefold_context_create(NULL, &context) != SAMEFOLD_OK ||
        samefold_context_describe(context, &device) != SAMEFOLD_OK) {
        fprintf(stderr, "%s\n", samefold_error_message());
        return EXIT_FAILURE;
    }
    printf("%s: %s\n", device.id, device.name);
    bool passed = true;
    for (function_id id = 0; id < POW; id++)
        if (argc <= 2 || chosen[id])
            passed &= passes(context, &catalogue[id], (uint32_t)step);
    samefold_context_destroy(context);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
