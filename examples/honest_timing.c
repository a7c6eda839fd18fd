/* Two kernels that fool a timing loop, and what samefold_measure() makes of them. Plans stand in
 * for the kernels, so that this runs on any device; yours would be launched the same way. */
#include <samefold_measure.h>
#include <time.h>

#include "example.h"

enum { COUNT = 1 << 18, LOOP_RUNS = 200 };

static samefold_status enqueue(void *plan, void *stream)
{
    return samefold_plan_run(plan, SAMEFOLD_RUN(.stream = stream));
}

static double microseconds(void)
{
    struct timespec now;
    expect(timespec_get(&now, TIME_UTC) != 0, "there is no clock");
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

/* The usual way: warm up, run many times, wait, and divide. */
static double time_in_a_loop(samefold_plan *plan)
{
    check(enqueue(plan, NULL));
    check(samefold_plan_wait(plan, NULL));
    const double start = microseconds();
    for (int run = 0; run < LOOP_RUNS; run++)
        check(enqueue(plan, NULL));
    check(samefold_plan_wait(plan, NULL));
    return (microseconds() - start) / LOOP_RUNS;
}

/* Follows the Collatz sequence of each number above 1 down to 1, and skips the others. */
static samefold_plan *plan_collatz(samefold_context *context, const samefold_array *input,
                                   const samefold_array *output)
{
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(input), .where = "x > 1",
                         .body = "u64 n = x; while (n > 1) n = n % 2 ? 3 * n + 1 : n / 2;",
                         SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "n", .output = output)));
    samefold_plan *plan;
    check(samefold_plan_create(context, problem, 0, &plan));
    return plan;
}

/* In place, its first run does all the work and leaves the later ones nothing. */
static void idle_kernel(samefold_context *context, samefold_meter *meter,
                        const samefold_array *numbers)
{
    samefold_plan *plan = plan_collatz(context, numbers, numbers);
    samefold_measurement result = {.struct_size = sizeof result};
    check(samefold_measure(
        meter, SAMEFOLD_WORKLOAD(.enqueue = enqueue, .user = plan, SAMEFOLD_IN_PLACE(numbers)),
        &result));
    expect(!(result.warnings & SAMEFOLD_UNCHANGED), "the last run had no work to do");
    printf("The idle kernel takes %.1f us in a loop, but %.1f us on restored data.\n",
           time_in_a_loop(plan), result.median_seconds * 1e6);
    samefold_plan_destroy(plan);
}

/* By now every number is 1, so this one writes nothing at all. */
static void empty_kernel(samefold_context *context, samefold_meter *meter,
                         const samefold_array *ones, const samefold_array *output)
{
    samefold_plan *plan = plan_collatz(context, ones, output);
    printf("The empty kernel takes %.1f us in a loop, ", time_in_a_loop(plan));
    samefold_measurement result = {.struct_size = sizeof result};
    const samefold_status status =
        samefold_measure(meter,
                         SAMEFOLD_WORKLOAD(.enqueue = enqueue, .user = plan, SAMEFOLD_INPUTS(ones),
                                           SAMEFOLD_OUTPUTS(output)),
                         &result);
    expect(status == SAMEFOLD_ERROR_DATA, "the empty kernel was not caught");
    printf("but %s.\n", samefold_error_message());
    samefold_plan_destroy(plan);
}

int main(void)
{
    static uint32_t starts[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        starts[i] = i + 1;

    samefold_context *context = open_device();
    samefold_meter *meter;
    check(samefold_meter_create(context, &meter));
    const samefold_array *numbers =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_U32, .memory = SAMEFOLD_DEVICE, SAMEFOLD_SHAPE(COUNT),
                       .data = to_device(context, starts, sizeof starts));
    samefold_array output = *numbers;
    check(samefold_allocate(context, sizeof starts, &output.data));

    idle_kernel(context, meter, numbers);
    empty_kernel(context, meter, numbers, &output);

    samefold_free(context, numbers->data);
    samefold_free(context, output.data);
    samefold_meter_destroy(meter);
    samefold_context_destroy(context);
    return 0;
}
