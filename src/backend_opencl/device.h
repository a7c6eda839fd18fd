/* Finding, describing and opening OpenCL devices. core/backend.h has the contracts. */
#ifndef SF_OPENCL_DEVICE_H
#define SF_OPENCL_DEVICE_H

#include "backend_opencl/api.h"
#include "core/backend.h"

typedef struct sf_opencl_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;     /* The default stream. */
    cl_command_queue own_queue; /* Maps pinned memory, and never holds the caller's work. */
    const char *build_options;
    bool builds_in_turn; /* Its compiler is not thread-safe. */
    bool pocl;
} sf_opencl_device;

samefold_status sf_opencl_count(int *count);
samefold_status sf_opencl_describe(int number, sf_description *description);
samefold_status sf_opencl_open(int number, void **device);
samefold_status sf_opencl_adopt(void *native, int *number, void **device);
void sf_opencl_close(void *device);
samefold_status sf_opencl_create_stream(void *device, void **stream);

#endif
