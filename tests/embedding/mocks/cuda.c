/* The CUDA backend against a mock driver, so that its rules are checked on any machine. */
#include <string.h>

#include "cuda_driver.h"
#include "embedding/host/child.h"
#include "embedding/support/errands.h"

static void install(int architecture, int driver)
{
    mock = (mock_machine){.architecture = architecture, .driver = driver, .has_nvrtc_13 = true};
    mock_capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
}

static samefold_status open_gpu(samefold_context **context)
{
    return samefold_context_create(TEST_OPTIONS(.device = "cuda", .cache_directory = ""), context);
}

static samefold_context *own_gpu(void)
{
    samefold_context *context;
    assert_ok(open_gpu(&context));
    return test_own_context(context);
}

static void no_call_can_spoil_another_threads_capture(void **state)
{
    (void)state;
    for (int lacks_pools = 0; lacks_pools < 2; lacks_pools++) {
        install(90, 13000);
        mock.lacks_pools = lacks_pools;
        mock_capture_mode = CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
        float totals[TEST_ERRAND_COUNT];
        assert_ok(test_run_errands("cuda", &mock, totals));
        assert_int_equal(mock.unsafe_calls, 0);
        assert_int_equal(mock.live_objects, 0);
        assert_int_equal(mock_capture_mode, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
        assert_null(mock_current_context);
    }
}

static void planning_waits_for_no_other_work(void **state)
{
    (void)state;
    install(90, 13000);
    assert_ok(test_plan_keys(own_gpu()));
    assert_int_equal(mock.waits_for_others, 0);
}

static void a_run_pays_for_no_change_of_mode(void **state)
{
    (void)state;
    install(90, 13000);
    samefold_context *context = own_gpu();
    const test_sum sum = test_make_sum(0);
    samefold_plan *plan = test_plan_in(
        context,
        test_sum_problem(test_upload_to(context, sum.input), test_upload_to(context, sum.output)),
        0);
    void *event = &mock;
    mock.mode_changes = 0;
    assert_ok(samefold_plan_run(
        plan, SAMEFOLD_RUN(.wait_count = 1, .wait_events = &event, .done_event = &event)));
    assert_int_equal(mock.mode_changes, 0);
}

static bool starts_early(int architecture, int driver)
{
    install(architecture, driver);
    mock.has_nvrtc_12 = true;
    return own_gpu()->capabilities.early_starts;
}

static void early_starts_need_both_the_gpu_and_the_driver(void **state)
{
    (void)state;
    assert_true(starts_early(90, 12030));
    assert_false(starts_early(90, 12020));
    assert_false(starts_early(75, 13000));
}

static void an_unsuitable_nvrtc_is_named_and_another_is_tried(void **state)
{
    (void)state;
    samefold_context *context;
    install(70, 13000);
    assert_refused(open_gpu(&context), SAMEFOLD_ERROR_NO_DEVICE, "NVRTC 13.0 has sm_75, 90");
    assert_non_null(strstr(samefold_error_message(), "this sm_70 GPU"));
    assert_null(strstr(samefold_error_message(), "install the CUDA Toolkit"));
    mock.has_nvrtc_12 = true;
    assert_non_null(strstr(own_gpu()->description.compiler, "NVRTC 12.0 sm_70"));

    install(90, 12040);
    assert_refused(open_gpu(&context), SAMEFOLD_ERROR_NO_DEVICE,
                   "NVRTC 13.0 is newer than the driver's CUDA 12");
}

static bool is_refused(const char *device)
{
    samefold_context *context;
    REQUIRE(test_failed_with(samefold_context_create(TEST_OPTIONS(.device = device), &context),
                             SAMEFOLD_ERROR_DEVICE, "forked"));
    return !strstr(samefold_error_message(), "opencl");
}

static void a_forked_child_is_refused_and_gets_no_slower_device(void **state)
{
    (void)state;
    install(90, 13000);
    own_gpu();
    assert_true(test_in_child(is_refused, "auto"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_call_can_spoil_another_threads_capture),
        cmocka_unit_test(planning_waits_for_no_other_work),
        cmocka_unit_test(a_run_pays_for_no_change_of_mode),
        cmocka_unit_test(early_starts_need_both_the_gpu_and_the_driver),
        cmocka_unit_test(an_unsuitable_nvrtc_is_named_and_another_is_tried),
        cmocka_unit_test(a_forked_child_is_refused_and_gets_no_slower_device),
    };
    return TEST_ON_HOST(tests);
}
