/* PoCL compiles through files in a cache folder of its own. If it cannot write there, it lists no
 * device, or fails a build with an empty log, or its LLVM ends the process. */
#ifndef SF_OPENCL_POCL_H
#define SF_OPENCL_POCL_H

#include <stdbool.h>

#include "backend_opencl/api.h"

bool sf_is_pocl(cl_platform_id platform);

/* Notes the folder that the environment names. Call it once, as PoCL starts and reads the same. */
void sf_pocl_locate_cache(void);

/* Fails, naming POCL_CACHE_DIR, unless the folder has room for a build's files. */
samefold_status sf_pocl_check_cache(void);

/* Half the time of a small build goes on the header that declares OpenCL's 13,000 functions. This
 * option defines its guard, and sf_pocl_builtins() declares the few that most kernels call. Neither
 * is PoCL's promise, so a build that fails with them must be made again without. */
#define SF_POCL_SKIP_HEADER "-D_OPENCL_H_"

/* The text to put before `source`, or NULL if that seems to need the whole header. */
const char *sf_pocl_builtins(const char *source);

#endif
