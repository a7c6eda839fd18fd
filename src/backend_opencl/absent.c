/* The backend of a build without OpenCL. */
#include "core/backend.h"

static samefold_status count_none(int *count)
{
    *count = 0;
    return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE,
                   "this build has no OpenCL backend; install "
                   "ocl-icd-opencl-dev and build again with -Dopencl=enabled");
}

const sf_backend sf_opencl_backend = {.name = "opencl", .count = count_none};
