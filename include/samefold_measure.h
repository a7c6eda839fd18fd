/* Timings that do not flatter: of a plan, or of any work that the caller can enqueue.
 *
 *     samefold_meter *meter;
 *     samefold_meter_create(context, &meter);
 *     samefold_measurement result = {.struct_size = sizeof result};
 *     samefold_measure(meter, SAMEFOLD_WORKLOAD(.plan = plan), &result);
 *
 * docs/performance.md explains the method and what it guards against. */
#ifndef SAMEFOLD_MEASURE_H
#define SAMEFOLD_MEASURE_H

#include "samefold.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A stream to time on, and the device's read ceiling. For one thread at a time. */
typedef struct samefold_meter samefold_meter;

/* Measures the ceiling. A meter holds up to 1 GiB of device memory, and must be destroyed before
 * its context. */
SAMEFOLD_API samefold_status samefold_meter_create(samefold_context *context,
                                                   samefold_meter **meter);
SAMEFOLD_API void samefold_meter_destroy(samefold_meter *meter);

/* In bytes per second: the fastest of several plain reads of a large buffer of random data. */
SAMEFOLD_API double samefold_meter_ceiling(const samefold_meter *meter);

enum {
    /* Leave the cache as the previous run left it. By default every run finds it cold. */
    SAMEFOLD_WARM_CACHE = 1 << 0
};

/* Either a plan or an enqueue function. Every array must be on the meter's device. */
typedef struct samefold_workload {
    uint32_t struct_size;
    uint32_t flags; /* SAMEFOLD_WARM_CACHE */

    /* Runs on the arrays that its problem gave, so the three lists below stay empty. */
    samefold_plan *plan;

    /* Enqueues all of one run on `stream`, a CUstream or a cl_command_queue, and need not wait. A
     * failure ends the measurement with that status. */
    samefold_status (*enqueue)(void *user, void *stream);
    void *user;
    const samefold_array *const *inputs;   /* Only read. */
    const samefold_array *const *outputs;  /* Never read; each run must write every element. */
    const samefold_array *const *in_place; /* Read and written; restored before each run. */
    uint32_t input_count;
    uint32_t output_count;
    uint32_t in_place_count;

    /* Timing stops after `max_runs` (default 30), or once it has taken about `max_seconds`
     * (default 0.25). At least one run is timed; a warm-up and one or two checks come on top. */
    uint32_t max_runs;
    double max_seconds;

    /* The bytes that one run must move, where that depends on the data, as in a selection. The
     * default counts the arrays in whole 32-byte sectors: once each, and twice if in place. */
    uint64_t bytes;
} samefold_workload;

enum {
    SAMEFOLD_FROM_CACHE = 1 << 0,    /* The cache was left warm, and can hold all the bytes. */
    SAMEFOLD_ABOVE_CEILING = 1 << 1, /* Over 5% faster than memory: not every byte came from it. */
    SAMEFOLD_UNCHANGED = 1 << 2      /* A run left some in-place array exactly as it was. */
};

typedef struct samefold_measurement {
    uint32_t struct_size;
    uint32_t warnings; /* SAMEFOLD_FROM_CACHE, _ABOVE_CEILING, _UNCHANGED */

    /* By the host's clock, and no part of the figures below. */
    double compile_seconds; /* Making the plan; 0 for an enqueue function. */
    double warm_up_seconds; /* The first run, with whatever it compiled or loaded. */

    /* By the device's clock, for one run. */
    double median_seconds;
    double spread_seconds; /* From the first quartile to the third. */
    double fastest_seconds;
    uint64_t run_count;

    uint64_t bytes;
    double ceiling_fraction; /* bytes / median_seconds, over the meter's ceiling. */
} samefold_measurement;

/* Times the workload, after the default stream's earlier work. Afterwards its arrays hold the
 * results of a single run. A run that leaves any output element unwritten gets no timing: the
 * status is SAMEFOLD_ERROR_DATA, and the message names the output. */
SAMEFOLD_API samefold_status samefold_measure(samefold_meter *meter,
                                              const samefold_workload *workload,
                                              samefold_measurement *measurement);

/* Conveniences for C, like those of samefold.h. SAMEFOLD_INPUTS() serves a workload too. */
#define SAMEFOLD_WORKLOAD(...) SAMEFOLD_STRUCT(samefold_workload, __VA_ARGS__)
#define SAMEFOLD_OUTPUTS(...)                                                                      \
    SAMEFOLD_LIST(output_count, outputs, const samefold_array *, __VA_ARGS__)
#define SAMEFOLD_IN_PLACE(...)                                                                     \
    SAMEFOLD_LIST(in_place_count, in_place, const samefold_array *, __VA_ARGS__)

#ifdef __cplusplus
}
#endif

#endif
