/* The caller's floating-point environment reaches no result, and no call changes it. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): for feenableexcept(). */
#define _GNU_SOURCE
#include <fenv.h>
#include <string.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "child.h"

enum { LENGTH = 1 << 18, FLUSH_BITS = 0x8040 };

static float elements[LENGTH];

/* All that the environment holds. */
typedef struct settings {
    int traps, rounding, flags;
    unsigned vector_control;
} settings;

static settings read_settings(void)
{
    settings now = {fegetexcept(), fegetround(), fetestexcept(FE_ALL_EXCEPT), 0};
#ifdef __SSE__
    now.vector_control = _mm_getcsr();
#endif
    return now;
}

/* Linking with -ffast-math sets only the flush bits, which the library undoes by a quicker way. */
static bool only_flushes;

static settings turn_hostile(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    if (!only_flushes) {
        fesetround(FE_UPWARD);
        feenableexcept(FE_ALL_EXCEPT);
    }
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | FLUSH_BITS);
#endif
    return read_settings();
}

/* Compares bits, since arithmetic on this thread would trap. */
static bool gives(samefold_context *context, samefold_op op, int64_t length, const char *value,
                  uint32_t expected)
{
    uint32_t bits = 0;
    const samefold_array *x =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(length), .data = elements);
    const samefold_result *result =
        SAMEFOLD_RESULT(.op = op, .axes = 1, .value = value,
                        .output = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = &bits));
    REQUIRE(!samefold_compute(
        context, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(result)), NULL));
    return bits == expected;
}

static bool computes_as_usual(const char *device)
{
    for (int i = 0; i < LENGTH; i++)
        elements[i] = 1;
    const settings before = turn_hostile();
    samefold_context *context;
    REQUIRE(!samefold_context_create(TEST_OPTIONS(.device = device, .staging_limit = 3 << 18),
                                     &context));
    REQUIRE(gives(context, SAMEFOLD_NORM2, LENGTH, "x", 0x44000000)); /* 512, in slabs. */
    /* Each term is 2 denormal units only under the default environment. The last one overflows. */
    REQUIRE(gives(context, SAMEFOLD_SUM, 4,
                  "(x + 0x1p-30f == x) * (x * 0x1p-148f) + 1 / (x * 3e38f * 3e38f)", 8));
    samefold_context_destroy(context);
    const settings after = read_settings();
    REQUIRE(memcmp(&before, &after, sizeof after) == 0);
    return true;
}

static void traps_rounding_and_flushing_stay_the_callers(void **state)
{
    (void)state;
    test_on_fresh_drivers(computes_as_usual);
}

static void nor_do_they_reach_a_kernel_on_the_callers_own_thread(void **state)
{
    (void)state;
    test_set_variable("POCL_DEVICES", "basic");
    test_on_fresh_drivers(computes_as_usual);
    only_flushes = true;
    test_on_fresh_drivers(computes_as_usual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traps_rounding_and_flushing_stay_the_callers),
        cmocka_unit_test(nor_do_they_reach_a_kernel_on_the_callers_own_thread),
    };
    return TEST_ON_HOST(tests);
}
