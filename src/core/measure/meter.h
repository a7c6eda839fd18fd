/* The device's side of measuring: its ceiling, its cache and its clock. */
#ifndef SF_METER_H
#define SF_METER_H

#include "core/measure/plain.h"
#include "samefold_measure.h"

enum { SF_READERS = 2, SF_READ_PATTERNS = 4, SF_READ_NEEDLE = 0x5eed };

struct samefold_meter {
    samefold_context *context;
    void *stream;
    double ceiling;
    void *data; /* Random, and many times the size of the cache. */
    int64_t data_size;
    void *flag; /* One uint32_t for kernels to report in. */
    sf_plain_kernel readers[SF_READERS];
    sf_plain_kernel poison;
    sf_plain_kernel find_poison;
    sf_plain_kernel find_change;
};

/* Enqueues a read of the first `size` bytes of the data. If those are zeros but for one word that
 * is SF_READ_NEEDLE, it copies that word to the flag, by which a test sees what was read. */
samefold_status sf_meter_read(const samefold_meter *meter, int pattern_number, int64_t size);

/* Gives the bytes per second of each of `count` reads of all the data. */
samefold_status sf_meter_read_rates(const samefold_meter *meter, int pattern_number, int64_t count,
                                    double *rates);

/* Enqueues a read that pushes everything else out of the cache. */
samefold_status sf_meter_evict(const samefold_meter *meter);

/* Both functions enqueue on the meter's stream. Only what `run` enqueues is timed. */
typedef struct sf_timed_work {
    samefold_status (*prepare)(void *user); /* May be NULL. */
    samefold_status (*run)(void *user);
    void *user;
} sf_timed_work;

/* Gives the device's time for each of `count` runs. Even on failure it leaves the stream idle. */
samefold_status sf_meter_time(const samefold_meter *meter, const sf_timed_work *work, int64_t count,
                              double *seconds);

/* Sorts at least one sample, and interpolates the one `fraction` of the way up. */
double sf_quantile(double *samples, int64_t count, double fraction);

#endif
