/* Times Samefold's plans and a plain kernel on the same arrays. Any error ends the program. */
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "core/measure/meter.h"

typedef struct bench_contest {
    const char *name;
    samefold_plan *plans[2]; /* Run in turn, and destroyed afterwards. The second may be NULL. */

    const char *entry; /* In plain.cl. */
    int64_t items;     /* For FOR_EACH_ITEM; or else... */
    int64_t groups;    /* ...the number of groups. */
    sf_plain_arguments arguments;

    const samefold_array *output; /* Dense. */
    bool in_place;
    const samefold_array *count; /* A second output, of one i64; or NULL. */
    bool accumulates; /* The plain kernel adds to the count, or else the output, from zero. */
} bench_contest;

/* Prints a record of bench/report.py for each side. */
void bench_hold(samefold_meter *meter, const bench_contest *contest);

#endif
