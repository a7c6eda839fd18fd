/* Times a sum of 1,000 host floats on an OpenCL device, in turns with the least that any use of the
 * device takes: to launch an empty kernel, and wait for it. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <samefold_opencl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/clock.h"
#include "core/measure/meter.h"

enum { LENGTH = 1000, ROUNDS = 101, CALLS = 100 };

static cl_command_queue queue;
static cl_kernel empty;
static samefold_context *context;

static void require(bool success, const char *cause)
{
    if (!success) {
        fprintf(stderr, "small_call: %s\n", cause);
        exit(EXIT_FAILURE);
    }
}

static void open_first_device(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context theirs = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(theirs, device, 0, NULL);
    const char *source = "kernel void empty(void) {}";
    cl_program program = clCreateProgramWithSource(theirs, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    empty = clCreateKernel(program, "empty", NULL);
    require(queue && empty, "the first OpenCL platform has no usable device");
    const samefold_status status = samefold_opencl_context_create(queue, NULL, &context);
    require(status == SAMEFOLD_OK, samefold_error_message());
}

static void launch_and_wait(void)
{
    const size_t one = 1;
    require(clEnqueueNDRangeKernel(queue, empty, 1, NULL, &one, &one, 0, NULL, NULL) ==
                    CL_SUCCESS &&
                clFinish(queue) == CL_SUCCESS,
            "the empty kernel failed");
}

static void sum(void)
{
    static float values[LENGTH] = {1}, total;
    const samefold_status status =
        samefold_reduce(context, SAMEFOLD_SUM,
                        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = values, .rank = 1,
                                       .shape = (int64_t[]){LENGTH}),
                        SAMEFOLD_AXIS(0), SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = &total));
    require(status == SAMEFOLD_OK && total == 1, samefold_error_message());
}

static double microseconds_each(void (*call)(void))
{
    const double start = sf_seconds();
    for (int i = 0; i < CALLS; i++)
        call();
    return 1e6 * (sf_seconds() - start) / CALLS;
}

int main(void)
{
    open_first_device();
    double launches[ROUNDS], sums[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        launches[round] = microseconds_each(launch_and_wait);
        sums[round] = microseconds_each(sum);
    }
    const double least = sf_quantile(launches, ROUNDS, 0.5), ours = sf_quantile(sums, ROUNDS, 0.5);
    printf("a sum of %d host floats: %.1f us, or %.2f times an empty kernel's %.1f us\n", LENGTH,
           ours, ours / least, least);
    samefold_context_destroy(context);
    return EXIT_SUCCESS;
}
