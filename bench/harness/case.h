/* A benchmark case as one line of text. bench/cases.py prints the standard ones.
 *
 *     OPERATOR[:OUTPUT_TYPE][,...] TYPE[,...] SHAPE [WORD...]
 *
 *     sum f32 16383x16385 axes=0 group=128
 *     min,max,mean,var f32 2^28
 *     sum f32,f32 131072x1024 axes=1 value=(x-y)*(x-y)
 *     sum f32 16384x16384 axes=0 scan
 *     select f32 2^28 where=x>0
 *     sum f32 2^22 segments=power-law
 *     sum f32 2^26 keys=skewed bins=2^20 prepared
 *     count none 2^28 keys=uniform bins=256
 *
 * OPERATOR may also be `map` or `select`. Each TYPE is an input of random data, called x, y and z
 * in turn. Numbers may be written 2^N. The words are:
 *
 *     The problem   axes=LIST (default: all), order=row|column|memory, skip-nan, value=EXPRESSION,
 *                   where=EXPRESSION (neither with spaces)
 *     The inputs    strides=LIST, offset=ELEMENTS (from an aligned address to the lowest element)
 *     Scans         scan, exclusive
 *     Selections    positions
 *     Segments      segments=power-law|lopsided|even, length=N (of even ones; default 1). They run
 *                   along axis 0, and the first extent then counts segments, not elements.
 *     Keys          keys=uniform|skewed|equal, bins=N, key-type=TYPE (default i32), prepared
 *     The device    style=gpu|cpu, group-limit=N, units=N, portable
 *     Overrides     schedule=NAME, wide, group=N, width=N, height=N, steps=N, rounds=N, lanes=N
 *     The run       name=[GROUP/]NAME, warm (the cache), runs=N, unchecked
 */
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include "core/planner/recipe.h"

enum { BENCH_MAX_INPUTS = 3, BENCH_MAX_WORD = 128 };

typedef enum bench_segments {
    BENCH_NO_SEGMENTS,
    BENCH_POWER_LAW, /* floor(4 * max(u, 1e-7)^-0.9) for uniform u. */
    BENCH_LOPSIDED,  /* 0 to 3 elements, except for one that has 32 for each segment there is. */
    BENCH_EVEN
} bench_segments;

/* data.cl has the same. A skewed key is bins * u^8 for uniform u. */
typedef enum bench_keys { BENCH_NO_KEYS, BENCH_UNIFORM, BENCH_SKEWED, BENCH_EQUAL } bench_keys;

typedef enum bench_style { BENCH_OWN_STYLE, BENCH_GPU_STYLE, BENCH_CPU_STYLE } bench_style;

/* All that decides the results. Unused bytes are zero, so two can be compared as memory. */
typedef struct bench_task {
    int result_count;
    samefold_op ops[SAMEFOLD_MAX_RESULTS];
    samefold_type output_types[SAMEFOLD_MAX_RESULTS];
    int input_count;
    samefold_type types[BENCH_MAX_INPUTS];
    int rank;
    int64_t shape[SAMEFOLD_MAX_RANK];
    int stride_count;
    int64_t strides[SAMEFOLD_MAX_RANK];
    int offset;
    uint32_t axes;
    int order; /* samefold_order */
    bool skip_nan;
    char value[BENCH_MAX_WORD];
    char where[BENCH_MAX_WORD];
    bool scan;
    bool exclusive;
    bool select;
    bool positions;
    int segments; /* bench_segments */
    int length;
    int keys; /* bench_keys */
    int bins;
    samefold_type key_type;
} bench_task;

typedef struct bench_case {
    bench_task task;
    bool prepared;
    int style; /* bench_style */
    int group_limit;
    int units;
    bool portable;
    char schedule[BENCH_MAX_WORD];
    sf_overrides overrides; /* Without the schedule, so that a case can be copied. */
    char name[BENCH_MAX_WORD];
    bool warm;
    int runs;
    bool unchecked;
} bench_case;

samefold_status bench_case_parse(bench_case *parsed, const char *line);

#endif
