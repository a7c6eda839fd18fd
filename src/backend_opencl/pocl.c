#include "backend_opencl/pocl.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/source/files.h"
#include "core/text/tokens.h"
#include "os/files.h"

/* Enough for all of a plan's builds at once, each of which holds about a mebibyte at its peak. */
enum { NEEDED_ROOM = 8 << 20 };

static char folder[PATH_MAX];
static bool is_located;

bool sf_is_pocl(cl_platform_id platform)
{
    char name[64] = "";
    sf_opencl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    return strcmp(name, "Portable Computing Language") == 0;
}

void sf_pocl_locate_cache(void)
{
    const char *chosen = getenv("POCL_CACHE_DIR");
    const char *base = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    const char *keeps = getenv("POCL_KERNEL_CACHE");
    const char *leaf = !keeps || keeps[0] == '1' ? "kcache" : "uncached";
    is_located = chosen || SF_OS_IS_UNIX; /* The other rules are Unix's. */
    if (chosen)
        snprintf(folder, sizeof folder, "%s", chosen);
    else if (base && *base)
        snprintf(folder, sizeof folder, "%s/pocl/%s", base, leaf);
    else if (home)
        snprintf(folder, sizeof folder, "%s/.cache/pocl/%s", home, leaf);
    else
        snprintf(folder, sizeof folder, "/tmp/pocl/%s", leaf);
}

/* Returns 0, or the errno of the step that failed. Only a real file shows a quota. */
static int try_writing(void)
{
    const int file = sf_os_open_temporary(folder);
    if (file < 0)
        return errno;
    const int error = sf_os_reserve(file, NEEDED_ROOM) ? 0 : errno;
    close(file);
    return error;
}

samefold_status sf_pocl_check_cache(void)
{
    const int error = is_located ? try_writing() : 0;
    if (error == 0)
        return SAMEFOLD_OK;
    return SF_FAIL(SAMEFOLD_ERROR_DEVICE,
                   "PoCL cannot write its cache; set POCL_CACHE_DIR to a writable folder with at "
                   "least %d MiB free (%s: %s)",
                   NEEDED_ROOM >> 20, folder, sf_os_explain(error).text);
}

/* Whether it is one of OpenCL 1.2's functions that dialect/pocl_builtins.cl lacks. Missing one here
 * costs a second build, and PoCL prints that the first had errors. */
static bool needs_header(sf_token name)
{
    static const char families[] = "async_ atom convert_ fast_ get_ half_ native_ vload vstore";
    static const char others[] =
        "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh "
        "atanpi bitselect cbrt ceil clamp copysign cos cosh cospi cross degrees distance dot erf "
        "erfc exp exp10 exp2 expm1 fdim floor fmod fract frexp hadd hypot ilogb isequal isfinite "
        "isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal "
        "isordered isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 "
        "mad_hi mad_sat max maxmag mem_fence min minmag mix modf mul24 nan nextafter normalize pow "
        "pown powr prefetch printf radians read_mem_fence remainder remquo rhadd rint rootn rotate "
        "round rsqrt select shuffle shuffle2 sign signbit sin sincos sinh sinpi smoothstep step "
        "sub_sat tan tanh tanpi tgamma trunc upsample wait_group_events write_mem_fence";
    static const char declared[] = "atom_add atomic_add atomic_cmpxchg atomic_max atomic_min "
                                   "atomic_or get_group_id get_local_id";
    return sf_token_is(name, others) ||
           (sf_token_starts(name, families) && !sf_token_is(name, declared));
}

const char *sf_pocl_builtins(const char *source)
{
    sf_token before = sf_first_token(NULL);
    SF_EACH_TOKEN (token, source) {
        if (before.kind == SF_WORD && sf_token_is(token, "(") && needs_header(before))
            return NULL;
        before = token;
    }
    return sf_files[SF_FILE_DIALECT_POCL_BUILTINS].text;
}
