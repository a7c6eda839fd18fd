/* Every device gives the functions the same bits: those that accuracy.c has checked against MPFR.
 * After a change to a function or to the samples, run that test, and record the new digests here.
 */
#include <inttypes.h>

#include "core/base/digest.h"
#include "reference/values.h"
#include "samples.h"

/* For f32, and for f64. */
static const uint64_t recorded[FUNCTION_COUNT][2] = {
    [EXP2] = {0x07b99d2688956ffa, 0x44c461097cfc6f66},
    [EXPM1] = {0x5573c868e69cfce7, 0x5ed9c0f0169cd4eb},
    [LOG2] = {0x3ae05baaa846352b, 0x70026882255719f9},
    [LOG1P] = {0xd7ba00db59870466, 0x2c1f9c3809caa1b1},
    [RSQRT] = {0x06b250a1dde5bfc5, 0x1cde369c81449203},
    [TANH] = {0xe97c47fbb19b7eb3, 0xf5bb9658e2c702b9},
    [ERF] = {0x22a8e295d1ecdc2d, 0x59459461735b70db},
    [ERFC] = {0x6351c20aea33624a, 0x3bd3f8f2313b7d60},
    [SIN] = {0xc2b07e8ff2fb59e9, 0x11ad9ca24ab8e758},
    [COS] = {0xfe0df388ea12bfc1, 0xcc614ec2ccc17b21},
    [POW] = {0xab07b5ce798d56c8, 0x15c9dfb9890c9b4f},
};

static void check_digests(samefold_type type)
{
    if (!(test_device()->flags & SAMEFOLD_DEVICE_DENORMALS))
        test_skip("the device flushes denormals");
    const samples computed = compute_samples(type, RECORDED_STREAM);
    int differences = 0;
    for (function_id id = 0; id < FUNCTION_COUNT; id++) {
        const sf_digest digest = sf_digest_add((sf_digest){0}, ref_address(computed.results[id], 0),
                                               (size_t)(SAMPLE_COUNT * ref_size(type)));
        if (digest.low != recorded[id][type == SAMEFOLD_F64]) {
            print_error("%s_%s has the digest 0x%016" PRIx64 "\n", samefold_type_name(type),
                        catalogue[id].name, digest.low);
            differences++;
        }
    }
    if (differences > 0)
        test_fail("%d functions do not give the recorded bits", differences);
}

static void f32_results_are_those_recorded(void **state)
{
    (void)state;
    check_digests(SAMEFOLD_F32);
}

static void f64_results_are_those_recorded(void **state)
{
    (void)state;
    test_require_fp64();
    check_digests(SAMEFOLD_F64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f32_results_are_those_recorded),
        cmocka_unit_test(f64_results_are_those_recorded),
    };
    return TEST_ON_DEVICES(tests);
}
