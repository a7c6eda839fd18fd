/* The backend of a build without CUDA. */
#include "core/backend.h"

static samefold_status count_none(int *count)
{
    *count = 0;
    return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "this build has no CUDA backend; install the CUDA "
                                             "Toolkit and build again with -Dcuda=enabled");
}

const sf_backend sf_cuda_backend = {.name = "cuda", .count = count_none};
