/* Watches an array that the measured work writes. All work goes on the meter's stream. */
#ifndef SF_GUARDS_H
#define SF_GUARDS_H

#include "core/measure/meter.h"

typedef struct sf_guard {
    int number; /* Its position in the caller's list, for messages. */
    bool in_place;
    sf_layout layout;
    sf_place place;
    /* In place: the view's range of bytes, as the caller gave it. Otherwise a byte for each
     * element, which is nonzero while no run is known to have written it. */
    void *notes;
} sf_guard;

/* The array must not be empty. Stop a guard, with the stream idle, even if starting it failed. */
samefold_status sf_guard_start(const samefold_meter *meter, sf_guard *guard);
void sf_guard_stop(const samefold_meter *meter, sf_guard *guard);

/* For an array in place. The second waits. */
samefold_status sf_guard_restore(const samefold_meter *meter, const sf_guard *guard);
samefold_status sf_guard_find_change(const samefold_meter *meter, const sf_guard *guard,
                                     bool *found);

/* For an output. The second waits, and finds elements that have kept every poison so far. */
samefold_status sf_guard_poison(const samefold_meter *meter, const sf_guard *guard, uint8_t poison);
samefold_status sf_guard_find_poison(const samefold_meter *meter, const sf_guard *guard,
                                     uint8_t poison, bool *found);

#endif
