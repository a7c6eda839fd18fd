/* The trial of a driver. A backend of the tests' own puts two devices in front of the real one: a
 * suspect, whose kernels it can spoil, and a sound one. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/runtime/devices/choice.h"
#include "core/runtime/devices/paper.h"
#include "support/fixtures.h"
#include "support/spy.h"

enum { SUSPECT, SOUND };

typedef struct suspect {
    /* Lines that go after the dialect's, as a faulty compiler might read those. */
    const char *misreading;
    void (*spoil_answers)(sf_paper *paper);
    void (*misdescribe)(sf_description *description);
    int version; /* Of its driver. Each test has new ones, since verdicts last. */
} suspect;

static suspect driver;
static const sf_backend *spy;
static int opened; /* The device that was opened last. */

static samefold_status count_two(int *count)
{
    *count = 2;
    return SAMEFOLD_OK;
}

static samefold_status describe(int number, sf_description *description)
{
    SF_TRY(spy->describe(test_context()->device_number, description));
    if (number == SUSPECT) {
        snprintf(description->driver, sizeof description->driver, "Suspect %d", driver.version);
        if (driver.misdescribe)
            driver.misdescribe(description);
    }
    return SAMEFOLD_OK;
}

static samefold_status open_device(int number, void **device)
{
    opened = number;
    return spy->open(test_context()->device_number, device);
}

/* It gives no binary, so that no spoilt one is cached. */
static samefold_status compile(void *device, const char *source, const char *entry, sf_text *binary,
                               sf_program *program)
{
    (void)binary;
    const char *rest = strstr(source, "#line 1 \"trial/constructs.cl\"");
    if (opened != SUSPECT || !driver.misreading || !rest)
        return spy->compile(device, source, entry, NULL, program);
    sf_text text = {0};
    sf_text_format(&text, "%.*s%s\n%s", (int)(rest - source), source, driver.misreading, rest);
    const samefold_status status = spy->compile(device, text.data, entry, NULL, program);
    sf_text_free(&text);
    return status;
}

static samefold_status download(void *device, void *stream, void *host, void *buffer,
                                uint64_t offset, uint64_t size)
{
    SF_TRY(spy->download(device, stream, host, buffer, offset, size));
    if (opened == SUSPECT && driver.spoil_answers) {
        SF_TRY(test_context()->backend->wait(device, stream));
        driver.spoil_answers(host);
    }
    return SAMEFOLD_OK;
}

static sf_backend backend;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
__typeof__(sf_backend_at) __real_sf_backend_at, __wrap_sf_backend_at;

const sf_backend *__wrap_sf_backend_at(int position)
{
    if (!backend.name)
        return __real_sf_backend_at(position);
    return position == 0 ? &backend : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void remove_backend(void *unused)
{
    (void)unused;
    backend.name = NULL;
}

/* Installs a version of the suspect's driver that has never been seen, and an empty cache. */
static void install(suspect wanted)
{
    static int versions;
    driver = wanted;
    driver.version = ++versions;
    spy = spy_start(true);
    backend = *spy;
    backend.count = count_two;
    backend.describe = describe;
    backend.open = open_device;
    backend.compile = compile;
    backend.download = download;
    test_defer(remove_backend, NULL);
    test_set_variable("SAMEFOLD_CACHE_DIR", test_folder());
    test_set_variable("SAMEFOLD_TRUST_DRIVER", NULL);
}

static samefold_status open_suspect(uint32_t flags, samefold_context **context)
{
    return sf_context_open(&backend, SUSPECT, TEST_OPTIONS(.flags = flags), context);
}

static samefold_context *own_suspect(uint32_t flags)
{
    samefold_context *context;
    assert_ok(open_suspect(flags, &context));
    return test_own_context(context);
}

static void expect_refusal(const char *words)
{
    samefold_context *context;
    assert_refused(open_suspect(0, &context), SAMEFOLD_ERROR_NO_DEVICE, words);
    assert_null(context);
    assert_int_equal(spy_live_objects(), 0);
}

static samefold_device_info listed_suspect(void)
{
    samefold_device_info info = {.struct_size = sizeof info};
    assert_ok(samefold_device_describe(SUSPECT, &info));
    return info;
}

static int choice_of_auto(uint32_t flags)
{
    return test_open(TEST_OPTIONS(.device = "auto", .flags = flags))->device_number;
}

/* ---- Faulty drivers -------------------------------------------------------------------------- */

static void a_driver_that_miscompiles_is_passed_over_and_refused_unless_trusted(void **state)
{
    (void)state;
    install((suspect){.misreading =
                          "#undef sf_multiply_high64\n"
                          "#define sf_multiply_high64(a, b) (((a) >> 32) * ((b) >> 32))"});
    assert_false(listed_suspect().flags & SAMEFOLD_DEVICE_TRIED);
    assert_int_equal(spy_count(SPY_OPEN), 0);
    assert_int_equal(choice_of_auto(0), SOUND);
    assert_int_equal(spy_count(SPY_LAUNCH), 1);

    const samefold_device_info info = listed_suspect();
    assert_true(info.flags & SAMEFOLD_DEVICE_TRIED);
    assert_non_null(strstr(info.problem, "miscompiles integer arithmetic"));
    assert_non_null(strstr(info.problem, "SAMEFOLD_TRUST_DRIVER=1 to use it anyway"));
    const sf_device_request by_name = {&backend, SF_ANY_KIND, SUSPECT};
    assert_refused(sf_device_choose(&by_name, TEST_OPTIONS(.flags = 0), NULL, &(sf_device){0}),
                   SAMEFOLD_ERROR_NO_DEVICE, info.problem);

    test_set_variable("SAMEFOLD_TRUST_DRIVER", "0");
    assert_int_equal(choice_of_auto(0), SOUND);
    test_set_variable("SAMEFOLD_TRUST_DRIVER", "1");
    assert_int_equal(choice_of_auto(0), SUSPECT);
    assert_false(listed_suspect().flags & SAMEFOLD_DEVICE_TRIED);
    assert_int_equal(spy_count(SPY_LAUNCH), 1);
}

static void a_driver_that_cannot_compile_is_refused_until_the_process_ends(void **state)
{
    (void)state;
    install((suspect){.misreading = "#error a header is missing"});
    expect_refusal("a header is missing");
    assert_int_equal(choice_of_auto(0), SOUND);
    const char *const *files;
    assert_int_equal(test_list_folder(getenv("SAMEFOLD_CACHE_DIR"), &files), 0);
}

static sf_question spoilt;

static void spoil_one_lane(sf_paper *paper)
{
    paper->right[SF_TRIAL_LANES - 1] &= ~SF_FAULT(spoilt);
}

static void one_lanes_wrong_answer_is_enough(void **state)
{
    (void)state;
    for (spoilt = 0; spoilt < SF_TRY_SUBGROUPS; spoilt++) {
        install((suspect){.spoil_answers = spoil_one_lane});
        expect_refusal(test_format("miscompiles %s,", sf_question_topic(spoilt)));
    }
}

static void lose_a_ticket(sf_paper *paper)
{
    paper->cells.tickets--;
}

static void atomics_must_hold_between_groups(void **state)
{
    (void)state;
    install((suspect){.spoil_answers = lose_a_ticket});
    expect_refusal("miscompiles atomics");
    /* A plain store is right where a group has one lane, and a cell to itself. */
    install((suspect){
        .misreading = "#undef sf_atomic_or\n#define sf_atomic_or(address, x) (*(address) = (x))"});
    expect_refusal("miscompiles atomics");
}

static void contract(sf_paper *paper)
{
    memcpy(paper->singles[SF_UNFUSED], paper->singles[SF_FUSED], sizeof *paper->singles);
}

static void split_fma(sf_paper *paper)
{
    memcpy(paper->singles[SF_FUSED], paper->singles[SF_UNFUSED], sizeof *paper->singles);
}

static void misround_a_sum(sf_paper *paper)
{
    paper->singles[SF_SUM][0]++;
}

static void admit_to_other_rounding(sf_description *description)
{
    description->rounds_to_nearest = false;
}

static void wrong_arithmetic_is_refused_unless_the_driver_admits_to_it(void **state)
{
    (void)state;
    install((suspect){.spoil_answers = contract});
    expect_refusal(sf_question_topic(SF_TRY_CONTRACTION));
    install((suspect){.spoil_answers = split_fma});
    expect_refusal(sf_question_topic(SF_TRY_FMA));
    install((suspect){.spoil_answers = misround_a_sum});
    expect_refusal(sf_question_topic(SF_TRY_ROUNDING));
    install((suspect){.spoil_answers = misround_a_sum, .misdescribe = admit_to_other_rounding});
    own_suspect(0);
}

/* ---- Divide and denormals -------------------------------------------------------------------- */

static const uint32_t exact = SAMEFOLD_DEVICE_DENORMALS | SAMEFOLD_DEVICE_EXACT_DIVIDE;

static void advertise_neither(sf_description *description)
{
    description->capabilities.denormals = description->capabilities.exact_divide = false;
}

static void require_exact_device(void)
{
    if ((test_device()->flags & exact) != exact)
        test_skip("the device is weak");
}

static void a_modest_driver_is_found_exact(void **state)
{
    (void)state;
    require_exact_device();
    install((suspect){.misdescribe = advertise_neither});
    assert_int_equal(listed_suspect().flags & exact, 0);
    assert_int_equal(choice_of_auto(SAMEFOLD_REQUIRE_SAME_BITS), SUSPECT);
    assert_int_equal(listed_suspect().flags & exact, exact);
}

static float single_at(const sf_paper *paper, sf_sample_row row, int sample)
{
    float value;
    memcpy(&value, &paper->singles[row][sample], sizeof value);
    return value;
}

static void flush_results(sf_paper *paper)
{
    for (sf_sample_row row = SF_SUM; row < SF_ROWS; row++)
        for (int i = 0; i < SF_TRIAL_SAMPLES; i++)
            if (!(paper->singles[row][i] & 0x7f800000))
                paper->singles[row][i] &= 0x80000000;
}

/* These two are out by 2^-20 of a last place, which would change about one random result in a
 * million. */
static void divide_almost_exactly(sf_paper *paper)
{
    for (int i = 0; i < SF_TRIAL_SAMPLES; i++) {
        const double quotient = (double)single_at(paper, SF_X, i) / single_at(paper, SF_Y, i);
        memcpy(&paper->singles[SF_QUOTIENT][i], &(float){(float)(quotient * (1 + 0x1p-44))}, 4);
    }
}

static void take_roots_almost_exactly(sf_paper *paper)
{
    for (int i = 0; i < SF_TRIAL_SAMPLES; i++) {
        const double root = sqrt((double)single_at(paper, SF_X, i));
        memcpy(&paper->singles[SF_ROOT][i], &(float){(float)(root * (1 + 0x1p-44))}, 4);
    }
}

static void misround_a_double_quotient(sf_paper *paper)
{
    paper->doubles[SF_QUOTIENT][0]++;
}

static void expect_weakness(void (*spoil)(sf_paper *), uint32_t lacking, const char *words)
{
    install((suspect){.spoil_answers = spoil});
    assert_int_equal(choice_of_auto(SAMEFOLD_REQUIRE_SAME_BITS), SOUND);
    samefold_context *context;
    assert_refused(open_suspect(SAMEFOLD_REQUIRE_SAME_BITS, &context), SAMEFOLD_ERROR_UNSUPPORTED,
                   words);
    samefold_device_info info = {.struct_size = sizeof info};
    assert_ok(samefold_context_describe(own_suspect(0), &info));
    assert_int_equal(info.flags & exact, exact - lacking);
}

static void a_weak_driver_is_found_out_whatever_it_advertises(void **state)
{
    (void)state;
    require_exact_device();
    expect_weakness(flush_results, SAMEFOLD_DEVICE_DENORMALS, "flushes denormals");
    expect_weakness(divide_almost_exactly, SAMEFOLD_DEVICE_EXACT_DIVIDE, "cannot round");
    expect_weakness(take_roots_almost_exactly, SAMEFOLD_DEVICE_EXACT_DIVIDE, "cannot round");
    if (test_device_has(SAMEFOLD_F64))
        expect_weakness(misround_a_double_quotient, SAMEFOLD_DEVICE_EXACT_DIVIDE, "cannot round");
}

/* ---- A GPU's questions ----------------------------------------------------------------------- */

static void pose_as_gpu(sf_description *description)
{
    test_set_variable("POCL_PREGION_VALUE_REMAT", "0"); /* Or PoCL 7 rightly fails. */
    description->capabilities.gpu = true;
}

/* Whichever driver this is, only a GPU's kernels are spared PoCL 7's faulty optimisation. */
static void tests_compile_a_cpus_kernels_as_users_do(void **state)
{
    (void)state;
    TEST_SETUP(.overrides.schedule = "columns");
    assert_non_null(getenv("POCL_PREGION_VALUE_REMAT"));
    TEST_SETUP(.style = TEST_CPU_STYLE, .overrides.schedule = "cpu_columns");
    assert_null(getenv("POCL_PREGION_VALUE_REMAT"));
}

static void lanes_that_do_not_wait_for_each_other_are_caught(void **state)
{
    (void)state;
    if (test_device()->flags & SAMEFOLD_DEVICE_GPU)
        test_skip("on a GPU, a race need not be lost");
    install((suspect){.misdescribe = pose_as_gpu});
    own_suspect(0);
    install((suspect){.misdescribe = pose_as_gpu,
                      .misreading = "#undef sf_barrier\n#define sf_barrier()"});
    expect_refusal("miscompiles barriers");
}

static int posed_size;

static void pose_with_subgroups(sf_description *description)
{
    pose_as_gpu(description);
    description->capabilities.subgroup_size = posed_size;
}

static int subgroup_size_after_trial(int size, const char *misreading)
{
    posed_size = size;
    install((suspect){.misdescribe = pose_with_subgroups, .misreading = misreading});
    return own_suspect(0)->capabilities.subgroup_size;
}

static void subgroups_that_fail_are_done_without(void **state)
{
    (void)state;
    const sf_capabilities *device = &test_context()->capabilities;
    if (device->ptx_architecture) {
        spoilt = SF_TRY_SUBGROUPS;
        install((suspect){.spoil_answers = spoil_one_lane});
        expect_refusal("miscompiles sub-groups");
        return;
    }
    assert_int_equal(subgroup_size_after_trial(16, "#if SF_SUBGROUP_SIZE\n#error\n#endif"), 0);
    for (int size = 16; size <= 64; size *= 2) {
        if (device->subgroup_choices & size) {
            assert_int_equal(subgroup_size_after_trial(size, NULL), size);
            assert_int_equal(
                subgroup_size_after_trial(size, "#define sf_shuffle(call, word, source) (word)"),
                0);
        }
    }
}

/* ---- A trial that cannot be held ------------------------------------------------------------- */

static void each_failing_call_leaves_no_verdict_and_no_leak(void **state)
{
    (void)state;
    for (spy_call call = SPY_ALLOCATE; call < SPY_CALL_KINDS; call++) {
        test_describe("failing a call of kind %d", call);
        install((suspect){0});
        spy_fail(call, 1);
        samefold_context *context;
        assert_refused(open_suspect(0, &context),
                       call == SPY_ALLOCATE ? SAMEFOLD_ERROR_MEMORY : SAMEFOLD_ERROR_DEVICE,
                       "cannot try its driver: " SPY_MESSAGE);
        assert_int_equal(spy_live_objects(), 0);
        assert_false(listed_suspect().flags & SAMEFOLD_DEVICE_TRIED);
    }
    assert_int_equal(own_suspect(0)->description.standing, SF_TRIED);
}

static void a_driver_that_fails_in_its_trial_is_passed_over_only_that_once(void **state)
{
    (void)state;
    for (spy_call call = SPY_BUILD; call <= SPY_LAUNCH; call++) {
        install((suspect){0});
        spy_fail(call, 1);
        assert_int_equal(choice_of_auto(0), SOUND);
        assert_int_equal(choice_of_auto(0), SUSPECT);
    }
}

static samefold_status count_one(int *count)
{
    *count = 1;
    return SAMEFOLD_OK;
}

static void the_cause_is_given_if_no_device_is_left_or_memory_is_short(void **state)
{
    (void)state;
    const samefold_context_options *any = TEST_OPTIONS(.device = "auto");
    samefold_context *context;
    install((suspect){0});
    spy_fail(SPY_ALLOCATE, 1);
    assert_refused(samefold_context_create(any, &context), SAMEFOLD_ERROR_MEMORY, SPY_MESSAGE);
    backend.count = count_one;
    spy_fail(SPY_LAUNCH, 1);
    assert_refused(samefold_context_create(any, &context), SAMEFOLD_ERROR_DEVICE, SPY_MESSAGE);
    assert_int_equal(spy_live_objects(), 0);
}

/* As OpenCL's CL_INVALID_KERNEL_ARGS and CUDA's CUDA_ERROR_INVALID_VALUE are reported. */
static samefold_status reject_launch(void *device, void *stream, const sf_program *program,
                                     const sf_launch *launch)
{
    return opened == SUSPECT ? SF_REFUSE("the launch is invalid")
                             : spy->launch(device, stream, program, launch);
}

static void a_driver_that_rejects_the_trials_arguments_is_at_fault_itself(void **state)
{
    (void)state;
    install((suspect){0});
    backend.launch = reject_launch;
    samefold_context *context;
    assert_refused(open_suspect(0, &context), SAMEFOLD_ERROR_DEVICE, "the launch is invalid");
    assert_int_equal(choice_of_auto(0), SOUND);
}

static void subgroups_are_not_blamed_for_good_for_a_failing_call(void **state)
{
    (void)state;
    if (test_context()->capabilities.ptx_architecture)
        test_skip("NVIDIA's GPUs cannot do without them");
    posed_size = 16;
    install((suspect){.misdescribe = pose_with_subgroups});
    spy_fail(SPY_BUILD, 1);
    assert_int_equal(own_suspect(0)->capabilities.subgroup_size, 0);
    assert_false(listed_suspect().flags & SAMEFOLD_DEVICE_TRIED);
}

/* ---- A head start ---------------------------------------------------------------------------- */

static bool ahead_fails;

static samefold_status compile_ahead(const sf_description *description, const char *source,
                                     sf_text *binary)
{
    (void)description;
    if (ahead_fails)
        return SF_FAIL(SAMEFOLD_ERROR_DEVICE, "the compiler has failed");
    const samefold_context *other = test_context();
    sf_program program;
    SF_TRY(other->backend->compile(other->device, source, "trial", binary, &program));
    other->backend->unload(other->device, &program);
    return SAMEFOLD_OK;
}

static void a_kernel_that_was_compiled_ahead_is_only_loaded(void **state)
{
    (void)state;
    for (int fails = 0; fails <= 1; fails++) {
        ahead_fails = fails;
        /* Only a kernel that goes through `compile` has this fault. */
        install((suspect){.misreading = "#error compiled again"});
        backend.compile_ahead = compile_ahead;
        spy_fail(SPY_OPEN, 1);
        samefold_context *context;
        assert_refused(open_suspect(0, &context), SAMEFOLD_ERROR_DEVICE, SPY_MESSAGE);
        if (fails)
            expect_refusal("compiled again");
        else
            assert_int_equal(own_suspect(0)->description.standing, SF_TRIED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_driver_that_miscompiles_is_passed_over_and_refused_unless_trusted),
        cmocka_unit_test(a_driver_that_cannot_compile_is_refused_until_the_process_ends),
        cmocka_unit_test(one_lanes_wrong_answer_is_enough),
        cmocka_unit_test(atomics_must_hold_between_groups),
        cmocka_unit_test(wrong_arithmetic_is_refused_unless_the_driver_admits_to_it),
        cmocka_unit_test(a_modest_driver_is_found_exact),
        cmocka_unit_test(a_weak_driver_is_found_out_whatever_it_advertises),
        cmocka_unit_test(tests_compile_a_cpus_kernels_as_users_do),
        cmocka_unit_test(lanes_that_do_not_wait_for_each_other_are_caught),
        cmocka_unit_test(subgroups_that_fail_are_done_without),
        cmocka_unit_test(each_failing_call_leaves_no_verdict_and_no_leak),
        cmocka_unit_test(a_driver_that_fails_in_its_trial_is_passed_over_only_that_once),
        cmocka_unit_test(the_cause_is_given_if_no_device_is_left_or_memory_is_short),
        cmocka_unit_test(a_driver_that_rejects_the_trials_arguments_is_at_fault_itself),
        cmocka_unit_test(subgroups_are_not_blamed_for_good_for_a_failing_call),
        cmocka_unit_test(a_kernel_that_was_compiled_ahead_is_only_loaded),
    };
    return TEST_ON_DEVICES(tests);
}
