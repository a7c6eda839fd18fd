#include "core/device/device_string.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

/* Any number this short fits an int. */
enum { MAX_DIGITS = 9 };

const sf_backend *sf_backend_at(int position)
{
    static const sf_backend *const backends[] = {&sf_cuda_backend, &sf_opencl_backend, NULL};
    return backends[sf_min(position, SF_LENGTH(backends) - 1)];
}

/* Unlike strncasecmp(), this does not depend on the locale, where "I" need not lower to "i". */
static bool spells(const char *text, size_t length, const char *word)
{
    if (strlen(word) != length)
        return false;
    for (size_t i = 0; i < length; i++)
        if (text[i] != word[i] && text[i] != word[i] - 'a' + 'A')
            return false;
    return true;
}

static const sf_backend *find_backend(const char *text, size_t length)
{
    int position = 0;
    while (sf_backend_at(position) && !spells(text, length, sf_backend_at(position)->name))
        position++;
    return sf_backend_at(position);
}

/* Reads what follows the colon. */
static bool parse_selector(const char *text, sf_device_request *request)
{
    const size_t length = strlen(text);
    if (spells(text, length, "gpu"))
        request->kind = SF_GPU_KIND;
    else if (spells(text, length, "cpu"))
        request->kind = SF_CPU_KIND;
    else if (length > 0 && length <= MAX_DIGITS && strspn(text, "0123456789") == length)
        request->number = (int)strtol(text, NULL, 10);
    else
        return false;
    return true;
}

samefold_status sf_device_request_parse(const char *text, sf_device_request *request)
{
    *request = (sf_device_request){.kind = SF_ANY_KIND, .number = SF_ANY_NUMBER};
    if (!text || !*text || spells(text, strlen(text), "auto"))
        return SAMEFOLD_OK;
    const size_t length = strcspn(text, ":");
    request->backend = find_backend(text, length);
    if (request->backend && (!text[length] || parse_selector(text + length + 1, request)))
        return SAMEFOLD_OK;
    return SF_REFUSE("unknown backend or device \"%.64s\"; use auto, cuda, opencl, cuda:N, "
                     "opencl:N, opencl:cpu or opencl:gpu",
                     text);
}
