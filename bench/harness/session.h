/* Runs cases on one device, one case at a time. bench/session.py calls this through ctypes. */
#ifndef BENCH_SESSION_H
#define BENCH_SESSION_H

#include "harness/problem.h"
#include "samefold_measure.h"

typedef struct bench_session {
    samefold_context *context; /* First, where session.py finds it. */
    bench_data *data;          /* Made when first needed, as are the meter and the plan. */
    samefold_meter *meter;

    test_case current;
    bench_problem problem;
    samefold_grouping *grouping;
    samefold_plan *plan;

    char checked_task[TEST_MAX_LINE]; /* The last that the general schedule ran, and its digest. */
    uint32_t general_digest;
} bench_session;

/* `device` is as in samefold_context_options. Close the session even if opening it fails. */
samefold_status bench_open(const char *device, bench_session **session);
void bench_close(bench_session *session);

/* Compiles a case's kernels into the caches, with those that check it, and needs no data. */
samefold_status bench_compile(bench_session *session, const char *line);

/* Makes a case the current one, with its data on the device. The other call frees all data. */
samefold_status bench_load(bench_session *session, const char *line);
void bench_unload(bench_session *session);

samefold_status bench_ceiling(bench_session *session, double *bytes_per_second);

/* The speed of a single read now, in one of the ways that the ceiling is the fastest of. */
extern const int bench_read_pattern_count;
samefold_status bench_read_rate(bench_session *session, int pattern, double *bytes_per_second);

/* ---- The current case ---- */

/* The inputs and then any keys or offsets; the outputs. NULL past the last. */
const samefold_array *bench_input(const bench_session *session, int number);
const samefold_array *bench_result(const bench_session *session, int number);

/* The plan lasts as long as the case is current. */
samefold_status bench_plan(bench_session *session, samefold_plan **plan);

/* The least that any implementation must move. For a selection this runs the plan. */
samefold_status bench_bytes(bench_session *session, uint64_t *bytes);

/* Measures the plan; or, if `enqueue` is not NULL, that function over the same arrays. */
samefold_status bench_measure(bench_session *session, samefold_status (*enqueue)(void *, void *),
                              void *user, samefold_measurement *measurement);

/* Runs the plan once, and gives a digest of the outputs; and likewise for the general schedule. */
samefold_status bench_check(bench_session *session, uint32_t *digest);
samefold_status bench_check_general(bench_session *session, uint32_t *digest);

#endif
