/* A backend that passes every call on to the device under test, counts it, and can fail it. */
#ifndef TEST_SPY_H
#define TEST_SPY_H

#include "core/backend.h"

typedef enum spy_call {
    SPY_OPEN,
    SPY_ALLOCATE, /* Device, pinned or wrapped memory. */
    SPY_BUILD,    /* From source or from a binary. */
    SPY_LAUNCH,
    SPY_COPY,
    SPY_ORDER, /* Streams and events. */
    SPY_WAIT,
    SPY_CALL_KINDS
} spy_call;

/* The message of a call that was made to fail. */
#define SPY_MESSAGE "an injected fault"

/* Resets the spy. Unless `wraps_host`, it hides that ability, so that host arrays are copied. */
const sf_backend *spy_start(bool wraps_host);

/* Calls since the spy was started or last told to count afresh. */
int spy_count(spy_call call);
void spy_count_afresh(void);

/* Makes the Nth call of this kind fail, counting afresh from 1. With 0, none fails. */
void spy_fail(spy_call call, int nth);

/* While this holds, every event seems to be in flight to a caller who does not wait for it. */
void spy_stall(bool stalls);

/* Devices, buffers, kernels, streams and events that were made and not yet released. */
int spy_live_objects(void);

#endif
