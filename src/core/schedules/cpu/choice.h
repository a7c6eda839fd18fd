/* Which way a CPU goes through a problem. */
#ifndef SF_CPU_CHOICE_H
#define SF_CPU_CHOICE_H

#include "core/schedules/common/traits.h"

/* Compilers turn loads into shuffles only where they repeat within this many elements. */
enum { SF_LONGEST_PATTERN = 8 };

/* Whether a work-item does better to go down the positions than across the outputs. */
bool sf_cpu_goes_down(const sf_job *job);

/* Whether strands, which put short lines end to end, do better down them than any loop across. */
bool sf_cpu_splices_lines(const sf_job *job);

/* The outputs that are taken together on the way down: a whole line, if that is a few channels
 * interleaved in memory, or else 1. */
int64_t sf_cpu_channels(const sf_job *job);

/* Whether the folds commute, and every track goes on evenly from a position's `width` outputs to
 * the next position's. One vector can then run across both. */
bool sf_cpu_can_mix_channels(const sf_job *job, int64_t width);

/* Whether that pays for whole lines, which are more than a few channels but too short for
 * cpu_columns. */
bool sf_cpu_has_many_channels(const sf_job *job);

/* Whether joins take longer than reads, as where a floating value has a state of several parts. */
bool sf_is_laborious(const sf_folds *folds);

/* Whether the states are small enough for the schedules that have strands. */
bool sf_allows_strands(const sf_job *job);

/* Whether they are, and the problem is also large enough to repay compiling vector loops. */
bool sf_deserves_strands(const sf_job *job);

#endif
