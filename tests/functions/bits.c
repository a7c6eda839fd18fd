/* Every device gives the functions the same bits: those that accuracy.c has checked against MPFR.
 * After a change to a function or to the samples, run that test, and record the new digests here.
 */
#include <inttypes.h>

#include "core/base/digest.h"
#include "reference/values.h"
#include "samples.h"

/* For f32, and for f64. */
static const uint64_t recorded[FUNCTION_COUNT][2] = {
    [EXP2] = {0xb693ce3dff237f68, 0x6dfeafb5f7b99c99},
    [EXPM1] = {0x450af86166ba9330, 0x81dc6dbdb57409df},
    [LOG2] = {0xd54dd887baff8b63, 0xdbc396c6b0a24e47},
    [LOG1P] = {0xb536b9adb017b540, 0x99b4f682ea888b08},
    [RSQRT] = {0x73e1246202682413, 0xdfbc39b23357b13d},
    [TANH] = {0xe8b56fe0ed223d3c, 0x0a01596978148ba7},
    [ERF] = {0x62f51ce28b6cad82, 0x2718b24bfc676688},
    [ERFC] = {0x038be7d68e633193, 0xe64199032fb872d6},
    [SIN] = {0xd3051c026af6dc95, 0x18f9a1198917ad61},
    [COS] = {0xf10085a2c28bb151, 0x76884b49301607e6},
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
