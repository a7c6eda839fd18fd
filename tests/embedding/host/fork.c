/* A child that was forked after its parent used a device gets errors, and never hangs. */
#include "child.h"
#include "core/measure/meter.h"
#include "core/runtime/plan/plan.h"
#include "samefold_partial.h"

static samefold_context *context;
static samefold_plan *plan;
static samefold_grouping *grouping;
static void *buffer;
static const samefold_array *keys;
static const samefold_problem *problem;
static samefold_partial partial;

static bool blames_fork(samefold_status status)
{
    return test_failed_with(status, SAMEFOLD_ERROR_DEVICE, "forked");
}

static bool makes_nothing_new(const char *device)
{
    samefold_context *new_context;
    samefold_plan *new_plan;
    samefold_grouping *new_grouping;
    samefold_meter *meter;
    void *new_buffer;
    samefold_partial new_partial;
    REQUIRE(blames_fork(samefold_context_create(TEST_OPTIONS(.device = device), &new_context)));
    REQUIRE(blames_fork(samefold_plan_create(context, problem, 0, &new_plan)));
    REQUIRE(blames_fork(samefold_grouping_create(context, keys, 2, 0, 0, NULL, &new_grouping)));
    REQUIRE(blames_fork(samefold_meter_create(context, &meter)));
    REQUIRE(blames_fork(samefold_allocate(context, 4, &new_buffer)));
    REQUIRE(blames_fork(samefold_partial_compute(context, problem, NULL, NULL, &new_partial)));
    return true;
}

static bool runs_nothing(void)
{
    float total = 0;
    samefold_plan_info info = {.struct_size = sizeof info};
    REQUIRE(blames_fork(test_sum_ones(context, "x", &total)));
    REQUIRE(blames_fork(samefold_enqueue(context, problem, NULL)));
    REQUIRE(blames_fork(samefold_wait(context, NULL)));
    REQUIRE(blames_fork(samefold_plan_run(plan, NULL)));
    REQUIRE(blames_fork(samefold_plan_wait(plan, NULL)));
    REQUIRE(blames_fork(samefold_plan_describe(plan, &info)));
    REQUIRE(blames_fork(samefold_upload(context, buffer, 0, &total, 4)));
    REQUIRE(blames_fork(samefold_download(context, &total, buffer, 0, 4)));
    REQUIRE(blames_fork(samefold_partial_finish(context, problem, &partial, 1, NULL)));
    REQUIRE(blames_fork(samefold_measure(&(samefold_meter){.context = context}, NULL, NULL)));
    return true;
}

static bool child_is_refused(const char *device)
{
    REQUIRE(makes_nothing_new(device) && runs_nothing());
    samefold_meter_destroy(&(samefold_meter){.context = context});
    samefold_plan_destroy(plan);
    samefold_grouping_destroy(grouping);
    samefold_free(context, buffer);
    samefold_context_destroy(context);
    return true;
}

/* This process is itself a child, forked before any use. */
static bool parent_works_on(const char *device)
{
    int32_t labels[] = {0, 1, 1, 0};
    int32_t sum = 0;
    keys = SAMEFOLD_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(4), .data = labels);
    problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(keys),
        SAMEFOLD_RESULTS(
            SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = 1,
                            .output = SAMEFOLD_ARRAY(.type = SAMEFOLD_I32, .data = &sum))));
    REQUIRE(!samefold_context_create(TEST_OPTIONS(.device = device), &context));
    REQUIRE(!samefold_plan_create(context, problem, 0, &plan));
    REQUIRE(!samefold_grouping_create(context, keys, 2, 0, 0, NULL, &grouping));
    REQUIRE(!samefold_allocate(context, 4, &buffer));
    REQUIRE(!samefold_partial_compute(context, problem, NULL, NULL, &partial));
    const samefold_array *on_device =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_I32, .memory = SAMEFOLD_DEVICE, .data = buffer);
    const samefold_result *seven = SAMEFOLD_RESULT(.value = "7", .output = on_device);
    REQUIRE(!samefold_enqueue(
        context, SAMEFOLD_PROBLEM(.shape = (int64_t[]){0}, SAMEFOLD_RESULTS(seven)), NULL));

    /* As if another thread were in the middle of a run. */
    pthread_mutex_lock(&plan->mutex);
    const bool refused = test_in_child(child_is_refused, device);
    pthread_mutex_unlock(&plan->mutex);
    keys = NULL;
    problem = NULL;
    REQUIRE(refused);
    REQUIRE(!samefold_plan_run(plan, NULL) && sum == 2);
    REQUIRE(!samefold_wait(context, NULL));
    REQUIRE(!samefold_download(context, &sum, buffer, 0, 4) && sum == 7);
    return true;
}

static void every_call_in_the_child_names_the_fork(void **state)
{
    (void)state;
    test_on_fresh_drivers(parent_works_on);
}

static bool cannot_open(const char *device)
{
    REQUIRE(blames_fork(samefold_context_create(TEST_OPTIONS(.device = device), &context)));
    REQUIRE(blames_fork(samefold_context_create(TEST_OPTIONS(.device = "auto"), &context)));
    return true;
}

static bool lists_and_forks(const char *device)
{
    samefold_device_info info = {.struct_size = sizeof info};
    uint32_t position = 0;
    while (samefold_device_describe(position, &info) == SAMEFOLD_OK)
        position++;
    return test_in_child(cannot_open, device);
}

static void listing_the_devices_starts_their_drivers_too(void **state)
{
    (void)state;
    test_on_fresh_drivers(lists_and_forks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_in_the_child_names_the_fork),
        cmocka_unit_test(listing_the_devices_starts_their_drivers_too),
    };
    return TEST_ON_HOST(tests);
}
