/* Device strings, such as "auto", "cuda:1" and "opencl:cpu". Parsing touches no driver. */
#ifndef SF_DEVICE_STRING_H
#define SF_DEVICE_STRING_H

#include "core/backend.h"

/* The backends in order of preference, counting from 0; NULL past the last. */
const sf_backend *sf_backend_at(int position);

typedef enum sf_device_kind { SF_ANY_KIND, SF_GPU_KIND, SF_CPU_KIND } sf_device_kind;

enum { SF_ANY_NUMBER = -1 };

typedef struct sf_device_request {
    const sf_backend *backend; /* NULL for any. */
    sf_device_kind kind;
    int number; /* Or SF_ANY_NUMBER. */
} sf_device_request;

/* NULL and "" mean "auto". */
samefold_status sf_device_request_parse(const char *text, sf_device_request *request);

#endif
