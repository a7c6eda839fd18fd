/* Listing the devices of all backends, and choosing among them. */
#ifndef SF_CHOICE_H
#define SF_CHOICE_H

#include "core/device/device_string.h"

typedef struct sf_device {
    const sf_backend *backend;
    int number;
} sf_device;

/* A list of the devices that were chosen for one new context, and then let it down in their trials.
 */
typedef struct sf_setback {
    sf_device device;
    samefold_status status;
    char message[640];
    const struct sf_setback *earlier;
} sf_setback;

/* Finds the usable device that suits the request best: a GPU, else a CPU, else any other, and
 * among equals the first listed. A failure says what is wrong with each candidate. */
samefold_status sf_device_choose(const sf_device_request *request,
                                 const samefold_context_options *options,
                                 const sf_setback *setbacks, sf_device *chosen);

/* The backend's description, amended by the verdict on its driver if there is one yet.
 * `cache_option` is samefold_context_options.cache_directory. */
samefold_status sf_device_describe(sf_device device, const char *cache_option,
                                   sf_description *description);

/* Fails if the device cannot be used, or not with these flags of a context. What only a trial can
 * decide does not count against an untried driver. */
samefold_status sf_device_check(sf_device device, const sf_description *description,
                                uint32_t flags);

/* Fills in a caller's struct. */
samefold_status sf_device_report(sf_device device, const sf_description *description,
                                 samefold_device_info *info);

#endif
