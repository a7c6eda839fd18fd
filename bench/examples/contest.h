/* Times Samefold's plans and a plain kernel on the same arrays. Any error ends the program. */
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "core/measure/meter.h"

enum { BENCH_MAX_PLANS = 3 };

typedef struct bench_contest {
    const char *name;
    samefold_plan *plans[BENCH_MAX_PLANS]; /* Run in turn up to a NULL, and then destroyed. */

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
