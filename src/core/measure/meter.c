#include "core/measure/meter.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/log.h"
#include "core/base/numbers.h"
#include "core/host/floats.h"
#include "core/problem/problem.h"
#include "core/source/files.h"

#define MIB (INT64_C(1) << 20)

enum {
    CPU_VECTORS = 4, /* A CPU's load is a whole cache line. */
    /* Each of several streams is prefetched this far, or reductions would beat the ceiling. */
    CPU_AHEAD = 256,
    CEILING_RUNS = 5,
    CPU_TURNS = 3,   /* Through all the patterns: other work slows a CPU's memory in spells. */
    GPU_REPEATS = 4, /* Reads in one such run: a pair of events costs 1% of a single one. */
    BATCH = 32 /* Runs enqueued between waits, so that the device need not idle before each. */
};

/* The loads that a lane has in flight, in each of the meter's readers. */
static const int reader_loads[SF_READERS] = {1, 8};

/* One way to read a buffer. None is the best on every device. A group's share divides 1 MiB. */
typedef struct pattern {
    int reader;
    int64_t rounds;
    bool separate_streams; /* A lane's loads walk ranges of their own, for a CPU's prefetchers. */
} pattern;

static const pattern gpu_patterns[SF_READ_PATTERNS] = {
    {.reader = 0, .rounds = 1},
    {.reader = 0, .rounds = 2},
    {.reader = 1, .rounds = 1},
    {.reader = 1, .rounds = 4},
};
static const pattern cpu_patterns[SF_READ_PATTERNS] = {
    {.reader = 0, .rounds = 2048},
    {.reader = 1, .rounds = 2048},
    {.reader = 1, .rounds = 256, .separate_streams = true},
    {.reader = 1, .rounds = 2048, .separate_streams = true},
};

static const sf_capabilities *device_of(const samefold_meter *meter)
{
    return &meter->context->description.capabilities;
}

static int vectors_per_load(const samefold_meter *meter)
{
    return device_of(meter)->gpu ? 1 : CPU_VECTORS;
}

/* ---- Timing ---------------------------------------------------------------------------------- */

static samefold_status enqueue_timed(const samefold_meter *meter, const sf_timed_work *work,
                                     void *events[2])
{
    const samefold_context *context = meter->context;
    if (work->prepare)
        SF_TRY(work->prepare(work->user));
    SF_TRY(context->backend->record(context->device, meter->stream, &events[0]));
    SF_TRY(work->run(work->user));
    return context->backend->record(context->device, meter->stream, &events[1]);
}

static samefold_status time_batch(const samefold_meter *meter, const sf_timed_work *work,
                                  int64_t count, double *seconds)
{
    const sf_backend *backend = meter->context->backend;
    void *device = meter->context->device;
    void *events[BATCH][2] = {{NULL}};

    samefold_status status = SAMEFOLD_OK;
    for (int64_t run = 0; run < count && status == SAMEFOLD_OK; run++)
        status = enqueue_timed(meter, work, events[run]);
    const samefold_status waited = backend->wait(device, meter->stream);
    if (status == SAMEFOLD_OK)
        status = waited;

    for (int64_t run = 0; run < count; run++) {
        if (status == SAMEFOLD_OK)
            status = backend->elapsed(device, events[run][0], events[run][1], &seconds[run]);
        for (int end = 0; end < 2; end++)
            if (events[run][end])
                backend->release_event(device, events[run][end]);
    }
    return status;
}

samefold_status sf_meter_time(const samefold_meter *meter, const sf_timed_work *work, int64_t count,
                              double *seconds)
{
    for (int64_t done = 0; done < count; done += BATCH)
        SF_TRY(time_batch(meter, work, sf_min(BATCH, count - done), seconds + done));
    return SAMEFOLD_OK;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double sf_quantile(double *samples, int64_t count, double fraction)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_doubles);
    const double position = fraction * (double)(count - 1);
    const int64_t below = (int64_t)position;
    const int64_t above = sf_min(below + 1, count - 1);
    return samples[below] + (position - (double)below) * (samples[above] - samples[below]);
}

/* ---- The ceiling ----------------------------------------------------------------------------- */

samefold_status sf_meter_read(const samefold_meter *meter, int pattern_number, int64_t size)
{
    const pattern *way = &(device_of(meter)->gpu ? gpu_patterns : cpu_patterns)[pattern_number];
    const sf_plain_kernel *reader = &meter->readers[way->reader];

    /* In vectors. */
    const int64_t load = reader->group_size * vectors_per_load(meter);
    const int64_t round = load * reader_loads[way->reader];
    const int64_t group = round * way->rounds;
    const int64_t round_step = way->separate_streams ? load : round;
    const int64_t load_step = way->separate_streams ? load * way->rounds : load;

    const sf_plain_arguments arguments = {
        .words = {way->rounds, group, round_step, load_step},
        .buffers = {meter->data, meter->flag},
    };
    const int64_t group_count = size / (group * SF_VECTOR_SIZE);
    return sf_plain_launch(reader, meter->stream, group_count * reader->items_per_group,
                           &arguments);
}

samefold_status sf_meter_evict(const samefold_meter *meter)
{
    /* The floor is for drivers that report a GPU's first-level cache as its last. */
    const int64_t least = meter->context->description.gpu ? 256 * MIB : 32 * MIB;
    const int64_t size = sf_max(2 * device_of(meter)->cache_size, least);
    return sf_meter_read(meter, 0, sf_min(size, meter->data_size));
}

typedef struct reading {
    const samefold_meter *meter;
    int pattern;
    int repeats;
} reading;

static samefold_status enqueue_reading(void *user)
{
    const reading *read = user;
    for (int i = 0; i < read->repeats; i++)
        SF_TRY(sf_meter_read(read->meter, read->pattern, read->meter->data_size));
    return SAMEFOLD_OK;
}

samefold_status sf_meter_read_rates(const samefold_meter *meter, int pattern_number, int64_t count,
                                    double *rates)
{
    const int repeats = meter->context->description.gpu ? GPU_REPEATS : 1;
    const sf_timed_work work = {.run = enqueue_reading,
                                .user = &(reading){meter, pattern_number, repeats}};
    SF_TRY(sf_meter_time(meter, &work, count, rates));
    for (int64_t run = 0; run < count; run++)
        rates[run] = (double)(repeats * meter->data_size) / rates[run];
    return SAMEFOLD_OK;
}

static samefold_status measure_ceiling(samefold_meter *meter)
{
    const int turns = meter->context->description.gpu ? 1 : CPU_TURNS;
    for (int trial = 0; trial < turns * SF_READ_PATTERNS; trial++) {
        const int i = trial % SF_READ_PATTERNS;
        double rates[CEILING_RUNS];
        SF_TRY(sf_meter_read_rates(meter, i, CEILING_RUNS, rates));

        const double rate = sf_quantile(rates, CEILING_RUNS, 0.5);
        sf_log("read pattern %d: %.1f GB/s", i, rate * 1e-9);
        if (rate > meter->ceiling)
            meter->ceiling = rate;
    }
    return SAMEFOLD_OK;
}

/* ---- Meters ---------------------------------------------------------------------------------- */

/* Large enough that neither the cache nor a launch's fixed cost shows. */
static int64_t choose_data_size(const sf_description *description)
{
    const sf_capabilities *device = &description->capabilities;
    const int64_t wanted =
        description->gpu ? 1024 * MIB : sf_clamp(16 * device->cache_size, 256 * MIB, 1024 * MIB);
    const int64_t room = sf_min(device->largest_buffer, device->memory_size / 8);
    return sf_min(wanted, room) / MIB * MIB;
}

static samefold_status load_kernels(samefold_meter *meter, sf_plain_kernel *fill)
{
    samefold_context *context = meter->context;
    char definitions[96];
    sf_plain_source source = {.definitions = definitions,
                              .text = sf_files[SF_FILE_MEASURE_CEILING].text};
    for (int i = 0; i < SF_READERS; i++) {
        snprintf(definitions, sizeof definitions,
                 "#define LOADS %d\n#define VECTORS %d\n#define NEEDLE %d\n#define AHEAD %d",
                 reader_loads[i], vectors_per_load(meter), SF_READ_NEEDLE,
                 device_of(meter)->gpu || reader_loads[i] == 1 ? 0 : CPU_AHEAD);
        SF_TRY(sf_plain_load(&meter->readers[i], context, &source, "read_all", 2));
    }
    SF_TRY(sf_plain_load(fill, context, &source, "fill", 1));

    snprintf(definitions, sizeof definitions, "#define MAX_RANK %d", SAMEFOLD_MAX_RANK);
    source.text = sf_files[SF_FILE_MEASURE_GUARDS].text;
    SF_TRY(sf_plain_load(&meter->poison, context, &source, "poison", 1));
    SF_TRY(sf_plain_load(&meter->find_poison, context, &source, "find_poison", 3));
    return sf_plain_load(&meter->find_change, context, &source, "find_change", 3);
}

static samefold_status start(samefold_meter *meter, sf_plain_kernel *fill)
{
    const sf_backend *backend = meter->context->backend;
    void *device = meter->context->device;
    meter->data_size = choose_data_size(&meter->context->description);
    SF_TRY(backend->create_stream(device, &meter->stream));
    SF_TRY(backend->allocate(device, (uint64_t)meter->data_size, &meter->data));
    SF_TRY(backend->allocate(device, sizeof(uint32_t), &meter->flag));
    SF_TRY(load_kernels(meter, fill));

    const int64_t count = meter->data_size / (int64_t)sizeof(uint64_t);
    SF_TRY(backend->wait(device, NULL));
    SF_TRY(sf_plain_launch(fill, meter->stream, count,
                           &(sf_plain_arguments){.words = {count}, .buffers = {meter->data}}));
    return measure_ceiling(meter);
}

samefold_status samefold_meter_create(samefold_context *context, samefold_meter **meter)
{
    if (!meter)
        return SF_REFUSE("the place for the meter is NULL");
    *meter = NULL;
    if (!context)
        return SF_REFUSE("the context is NULL");
    SF_TRY(sf_context_check(context));
    SF_DEFAULT_FLOATS();
    samefold_meter *made = calloc(1, sizeof *made);
    if (!made)
        return SF_OUT_OF_HOST_MEMORY();
    made->context = context;

    sf_plain_kernel fill = {0};
    const samefold_status status = start(made, &fill);
    sf_plain_unload(&fill);
    if (status == SAMEFOLD_OK)
        *meter = made;
    else
        samefold_meter_destroy(made);
    return status;
}

void samefold_meter_destroy(samefold_meter *meter)
{
    if (!meter || sf_is_inherited(meter->context->process))
        return;
    for (int i = 0; i < SF_READERS; i++)
        sf_plain_unload(&meter->readers[i]);
    sf_plain_unload(&meter->poison);
    sf_plain_unload(&meter->find_poison);
    sf_plain_unload(&meter->find_change);
    samefold_free(meter->context, meter->flag);
    samefold_free(meter->context, meter->data);
    if (meter->stream)
        meter->context->backend->release_stream(meter->context->device, meter->stream);
    free(meter);
}

double samefold_meter_ceiling(const samefold_meter *meter)
{
    return meter ? meter->ceiling : 0;
}
