/* Listing the devices of all backends, and choosing among them. */
#ifndef SF_CHOICE_H
#define SF_CHOICE_H

#include "core/device/device_string.h"

typedef struct sf_device {
    const sf_backend *backend;
    int number;
} sf_device;

/* Finds the usable device that suits the request best: a GPU, else a CPU, else any other, and
 * among equals the first listed. `flags` are the context's. A failure says what is wrong with each
 * candidate. */
samefold_status sf_device_choose(const sf_device_request *request, uint32_t flags,
                                 sf_device *chosen);

/* Fails if the device cannot be used, or not with these flags of a context. */
samefold_status sf_device_check(sf_device device, const sf_description *description,
                                uint32_t flags);

/* Fills in a caller's struct. */
samefold_status sf_device_report(sf_device device, const sf_description *description,
                                 samefold_device_info *info);

#endif
