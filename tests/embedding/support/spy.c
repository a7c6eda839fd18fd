#include "spy.h"

#include <stdatomic.h>

#include "fixtures.h"

static const sf_backend *real;
static bool may_wrap;
static atomic_int counts[SPY_CALL_KINDS];
static atomic_int live_objects;
static atomic_bool stalled;
static spy_call failing_call;
static int failing_nth;

int spy_count(spy_call call)
{
    return counts[call];
}

void spy_count_afresh(void)
{
    for (int call = 0; call < SPY_CALL_KINDS; call++)
        counts[call] = 0;
}

void spy_fail(spy_call call, int nth)
{
    spy_count_afresh();
    failing_call = call;
    failing_nth = nth;
}

void spy_stall(bool stalls)
{
    stalled = stalls;
}

int spy_live_objects(void)
{
    return live_objects;
}

static samefold_status admit(spy_call call)
{
    if (++counts[call] != failing_nth || call != failing_call)
        return SAMEFOLD_OK;
    return SF_FAIL(call == SPY_ALLOCATE ? SAMEFOLD_ERROR_MEMORY : SAMEFOLD_ERROR_DEVICE,
                   SPY_MESSAGE);
}

static samefold_status made(samefold_status status)
{
    live_objects += status == SAMEFOLD_OK;
    return status;
}

static samefold_status describe(int number, sf_description *description)
{
    SF_TRY(real->describe(number, description));
    description->wraps_host &= may_wrap;
    return SAMEFOLD_OK;
}

/* ---- Making ---------------------------------------------------------------------------------- */

/* It borrows the test's own device, because opening a GPU again can take a second. */
static samefold_status open_device(int number, void **device)
{
    (void)number;
    SF_TRY(admit(SPY_OPEN));
    *device = test_context()->device;
    return made(SAMEFOLD_OK);
}

static samefold_status allocate(void *device, uint64_t size, void **buffer)
{
    SF_TRY(admit(SPY_ALLOCATE));
    return made(real->allocate(device, size, buffer));
}

static samefold_status allocate_own(void *device, uint64_t size, const void *contents,
                                    void **buffer)
{
    SF_TRY(admit(SPY_ALLOCATE));
    return made(real->allocate_own(device, size, contents, buffer));
}

static samefold_status allocate_pinned(void *device, uint64_t size, sf_pinned *pinned)
{
    SF_TRY(admit(SPY_ALLOCATE));
    return made(real->allocate_pinned(device, size, pinned));
}

static samefold_status wrap(void *device, void *host, uint64_t size, bool written, void **buffer)
{
    SF_TRY(admit(SPY_ALLOCATE));
    return made(real->wrap(device, host, size, written, buffer));
}

static samefold_status compile(void *device, const char *source, const char *entry, sf_text *binary,
                               sf_program *program)
{
    SF_TRY(admit(SPY_BUILD));
    return made(real->compile(device, source, entry, binary, program));
}

static samefold_status load(void *device, const sf_text *binary, const char *entry,
                            sf_program *program)
{
    SF_TRY(admit(SPY_BUILD));
    return made(real->load(device, binary, entry, program));
}

static samefold_status create_stream(void *device, void **stream)
{
    SF_TRY(admit(SPY_ORDER));
    return made(real->create_stream(device, stream));
}

static samefold_status record(void *device, void *stream, void **event)
{
    SF_TRY(admit(SPY_ORDER));
    return made(real->record(device, stream, event));
}

static samefold_status mark(void *device, void *stream, void **event)
{
    SF_TRY(admit(SPY_ORDER));
    const bool is_new = !*event;
    const samefold_status status = real->mark(device, stream, event);
    return is_new ? made(status) : status;
}

/* ---- Asking ---------------------------------------------------------------------------------- */

static samefold_status identify_stream(void *device, void *stream, uint64_t *id)
{
    SF_TRY(admit(SPY_ORDER));
    return real->identify_stream(device, stream, id);
}

static bool has_finished(void *device, void *event)
{
    return !stalled && real->has_finished(device, event);
}

/* ---- Releasing ------------------------------------------------------------------------------- */

static void close_device(void *device)
{
    (void)device;
    live_objects--;
}

static void release(void *device, void *buffer)
{
    live_objects--;
    real->release(device, buffer);
}

static void release_pinned(void *device, const sf_pinned *pinned)
{
    live_objects--;
    real->release_pinned(device, pinned);
}

static void unload(void *device, const sf_program *program)
{
    live_objects--;
    real->unload(device, program);
}

static void release_stream(void *device, void *stream)
{
    live_objects--;
    real->release_stream(device, stream);
}

static void release_event(void *device, void *event)
{
    live_objects--;
    real->release_event(device, event);
}

/* ---- Enqueueing ------------------------------------------------------------------------------ */

static samefold_status launch_kernel(void *device, void *stream, const sf_program *program,
                                     const sf_launch *launch)
{
    SF_TRY(admit(SPY_LAUNCH));
    return real->launch(device, stream, program, launch);
}

static samefold_status upload(void *device, void *stream, void *buffer, uint64_t offset,
                              const void *host, uint64_t size)
{
    SF_TRY(admit(SPY_COPY));
    return real->upload(device, stream, buffer, offset, host, size);
}

static samefold_status download(void *device, void *stream, void *host, void *buffer,
                                uint64_t offset, uint64_t size)
{
    SF_TRY(admit(SPY_COPY));
    return real->download(device, stream, host, buffer, offset, size);
}

static samefold_status copy(void *device, void *stream, void *target, uint64_t target_offset,
                            void *source, uint64_t source_offset, uint64_t size)
{
    SF_TRY(admit(SPY_COPY));
    return real->copy(device, stream, target, target_offset, source, source_offset, size);
}

static samefold_status follow(void *device, void *stream, void *event)
{
    SF_TRY(admit(SPY_ORDER));
    return real->follow(device, stream, event);
}

/* ---- Waiting. A real wait fails once its work has ended badly, so these wait first. ---------- */

static samefold_status wait_stream(void *device, void *stream)
{
    SF_TRY(real->wait(device, stream));
    return admit(SPY_WAIT);
}

static samefold_status wait_event(void *device, void *event)
{
    SF_TRY(real->wait_event(device, event));
    return admit(SPY_WAIT);
}

static samefold_status elapsed(void *device, void *start, void *end, double *seconds)
{
    SF_TRY(real->elapsed(device, start, end, seconds));
    return admit(SPY_WAIT);
}

const sf_backend *spy_start(bool wraps_host)
{
    static sf_backend spy;
    real = test_context()->backend;
    may_wrap = wraps_host;
    live_objects = 0;
    stalled = false;
    spy_fail(SPY_OPEN, 0);
    spy = (sf_backend){
        .name = real->name,
        .dlpack_device = real->dlpack_device,
        .count = real->count,
        .describe = describe,
        .open = open_device,
        .close = close_device,
        .allocate = allocate,
        .allocate_own = allocate_own,
        .release = release,
        .allocate_pinned = allocate_pinned,
        .release_pinned = release_pinned,
        .wrap = wrap,
        .compile = compile,
        .load = load,
        .unload = unload,
        .launch = launch_kernel,
        .upload = upload,
        .download = download,
        .copy = copy,
        .create_stream = create_stream,
        .release_stream = release_stream,
        .identify_stream = identify_stream,
        .record = record,
        .mark = mark,
        .has_finished = has_finished,
        .release_event = release_event,
        .follow = follow,
        .wait = wait_stream,
        .wait_event = wait_event,
        .elapsed = elapsed,
    };
    return &spy;
}
