/* The one table between the core and a vendor's API. A backend moves bytes, compiles text and
 * launches kernels; it never learns what they compute, and trusts the core to check arguments.
 *
 * Any thread may make any call at any time, and finds its current vendor context, its capture
 * mode and its floating-point environment as it left them. That environment reaches no thread of a
 * driver, though `compile` expects the default one. No call may follow a fork, except `count`.
 * A call that fails sets the error message and leaves nothing to release. Buffers, streams and
 * events are the vendor's own handles. A NULL stream is the device's default stream. */
#ifndef SF_BACKEND_H
#define SF_BACKEND_H

#include "core/base/text.h"
#include "core/capabilities.h"
#include "samefold.h"

/* Where a driver stands with the trial of core/runtime/devices/. A backend leaves it untried. */
typedef enum sf_standing {
    SF_UNTRIED,
    SF_TRUSTED, /* The user has said to take it at its word. */
    SF_TRIED
} sf_standing;

typedef struct sf_description {
    sf_capabilities capabilities;
    /* What the hardware is, which may be neither. `capabilities.gpu` says how to plan for it. */
    bool gpu;
    bool cpu;
    bool rounds_to_nearest;
    bool infinities;     /* Its arithmetic has them, and NaN. */
    bool flat_addresses; /* A buffer is a plain address, so different handles can overlap. */
    bool wraps_host;     /* Kernels can use host memory in place: `wrap` works. */
    bool own_cache; /* The driver caches kernels on disk, and compiles again to give a binary. */
    sf_standing standing;
    char name[128];
    char driver[128];
    char problem[512];  /* Why the device cannot be opened and what to install; else empty. */
    char compiler[768]; /* All but the source that decides a binary: versions, target, options. */
} sf_description;

/* One kernel, ready to launch. */
typedef struct sf_program {
    void *handle;
    int64_t max_group_size; /* May be below the device's. */
} sf_program;

/* A kernel's parameters are one block of words, by value, and then its buffers. */
typedef struct sf_launch {
    int64_t group_count; /* At least 1. */
    int64_t group_size;
    const int64_t *words;
    void *const *buffers; /* An entry may be NULL. */
    int word_count;       /* Exactly as many as the kernel declares; at least 1. */
    int buffer_count;     /* At most SF_LAUNCH_MAX_BUFFERS. */
    /* The kernel calls sf_await_earlier_passes() first, so it may start before the stream's last
     * kernel has ended. */
    bool may_start_early;
} sf_launch;

enum { SF_LAUNCH_MAX_BUFFERS = 64 };

/* Host memory that the device copies to and from at full speed, while the host goes on. */
typedef struct sf_pinned {
    void *host;
    void *handle; /* The backend's. */
} sf_pinned;

/* Where a DLPack tensor lives, in DLPack's own numbers. */
typedef enum sf_dlpack_device {
    SF_DLPACK_CPU = 1,
    SF_DLPACK_CUDA = 2,
    SF_DLPACK_PINNED = 3,
    SF_DLPACK_OPENCL = 4,
    SF_DLPACK_MANAGED = 13
} sf_dlpack_device;

typedef struct sf_backend {
    const char *name; /* As device strings spell it. */
    sf_dlpack_device dlpack_device;

    /* ---- Devices, numbered from 0 ---- */

    /* If this fails, no other call may be made. With no device it is SAMEFOLD_ERROR_NO_DEVICE, and
     * says what to install. After a fork that the driver cannot survive it is
     * SAMEFOLD_ERROR_DEVICE. */
    samefold_status (*count)(int *count);
    samefold_status (*describe)(int number, sf_description *description);
    samefold_status (*open)(int number, void **device);
    /* Opens the device of a caller's CUcontext or cl_command_queue, and works inside it. */
    samefold_status (*adopt)(void *native, int *number, void **device);
    void (*close)(void *device);

    /* ---- Memory. Sizes are at least 1. Release only what no enqueued work still uses. ---- */

    samefold_status (*allocate)(void *device, uint64_t size, void **buffer);
    /* For a buffer that the caller never sees. It holds `contents`, unless that is NULL, and is
     * ready for any stream. Neither this nor its release waits for any of the caller's work. */
    samefold_status (*allocate_own)(void *device, uint64_t size, const void *contents,
                                    void **buffer);
    void (*release)(void *device, void *buffer);
    samefold_status (*allocate_pinned)(void *device, uint64_t size, sf_pinned *pinned);
    void (*release_pinned)(void *device, const sf_pinned *pinned);
    /* A buffer that is the host's memory itself. Ranges wrapped at one time must not overlap. A
     * driver may work on a copy, so what was written comes back by a `download` to where it is. */
    samefold_status (*wrap)(void *device, void *host, uint64_t size, bool written, void **buffer);

    /* ---- Kernels ---- */

    /* Text that does not compile is SAMEFOLD_ERROR_EXPRESSION, with the compiler's log. Unless
     * `binary` is NULL it receives bytes for `load`, or stays empty if the driver gives none. */
    samefold_status (*compile)(void *device, const char *source, const char *entry, sf_text *binary,
                               sf_program *program);
    /* NULL, unless the compiler can give such bytes for a device that is not yet open. */
    samefold_status (*compile_ahead)(const sf_description *description, const char *source,
                                     sf_text *binary);
    samefold_status (*load)(void *device, const sf_text *binary, const char *entry,
                            sf_program *program);
    void (*unload)(void *device, const sf_program *program);

    /* ---- Work. These only enqueue, after all that the stream already holds, even if it is an
     * out-of-order queue. Host memory must stay as it is until the copy is complete. ---- */

    samefold_status (*launch)(void *device, void *stream, const sf_program *program,
                              const sf_launch *launch);
    samefold_status (*upload)(void *device, void *stream, void *buffer, uint64_t offset,
                              const void *host, uint64_t size);
    samefold_status (*download)(void *device, void *stream, void *host, void *buffer,
                                uint64_t offset, uint64_t size);
    /* The two ranges must not overlap. */
    samefold_status (*copy)(void *device, void *stream, void *target, uint64_t target_offset,
                            void *source, uint64_t source_offset, uint64_t size);

    /* ---- Streams and events ---- */

    /* A new stream is not ordered against any other, the default one included. */
    samefold_status (*create_stream)(void *device, void **stream);
    void (*release_stream)(void *device, void *stream);
    /* Gives a number that two streams share only if work on one follows all earlier work on the
     * other. A handle is not enough: it may name a stream for each thread, or be used again while a
     * destroyed stream's work is in flight. It refuses a stream that is being captured, and leaves
     * the capture valid. */
    samefold_status (*identify_stream)(void *device, void *stream, uint64_t *id);
    /* Marks the end of the stream's work so far. If `*event` is NULL it receives a new event to
     * release. Otherwise, as for samefold_run.done_event, CUDA records that event again and OpenCL
     * overwrites the handle, so portable code always passes NULL. */
    samefold_status (*record)(void *device, void *stream, void **event);
    /* Like `record`, but cheaper, for an event that is never timed. `*event` is NULL or an event of
     * an earlier `mark`, which it replaces unless it fails. The event outlives the stream. */
    samefold_status (*mark)(void *device, void *stream, void **event);
    /* Whether the work before the event is known to be over. The host does not wait. */
    bool (*has_finished)(void *device, void *event);
    void (*release_event)(void *device, void *event);
    /* Holds the stream's later work back until the event. The host does not wait. */
    samefold_status (*follow)(void *device, void *stream, void *event);

    /* ---- These three make the host wait ---- */

    samefold_status (*wait)(void *device, void *stream);
    samefold_status (*wait_event)(void *device, void *event);
    /* The device's time between two events, on streams that this backend created. */
    samefold_status (*elapsed)(void *device, void *start, void *end, double *seconds);
} sf_backend;

/* Wording that all backends' messages share. */
#define SF_DOES_NOT_COMPILE "the kernel does not compile:\n"
#define SF_OUT_OF_DEVICE_MEMORY                                                                    \
    "the device is out of memory; free some, or pass large arrays in host memory"
#define SF_FOREIGN_HANDLE                                                                          \
    "a range leaves its buffer, or a buffer, stream or event is not this context's"

/* In a build without one of them, its `count` fails and says so. */
extern const sf_backend sf_cuda_backend;
extern const sf_backend sf_opencl_backend;

#endif
