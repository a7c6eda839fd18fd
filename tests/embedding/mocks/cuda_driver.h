/* A CUDA driver and releases of NVRTC that exist only as their documented rules. They stand in for
 * the real ones in a program that is linked so that sf_library_load() comes here. No kernel runs.
 */
#ifndef TEST_CUDA_DRIVER_H
#define TEST_CUDA_DRIVER_H

#include <stdatomic.h>
#include <stdbool.h>

#include "backend_cuda/api.h"

typedef struct mock_machine {
    int architecture;
    int driver;
    bool lacks_pools;
    bool has_nvrtc_13; /* For sm_75 and sm_90. */
    bool has_nvrtc_12; /* For sm_70 and sm_90. */
    CUstream captured; /* A blocking stream that a graph is capturing, or NULL. */
    bool stalled;      /* No event has finished. */
    /* What stream handles stand for. A new value is as if each had been destroyed and made again.
     */
    unsigned generation;

    /* Calls that would invalidate another thread's capture in global mode. */
    atomic_int unsafe_calls;
    /* Calls that would wait for work on the default stream. */
    atomic_int waits_for_others;
    atomic_int waits; /* For any stream or event. */
    atomic_int allocations;
    atomic_int launches;
    atomic_int mode_changes;
    atomic_int live_objects;
} mock_machine;

extern mock_machine mock;
extern _Thread_local CUstreamCaptureMode mock_capture_mode;
extern _Thread_local CUcontext mock_current_context;

#endif
