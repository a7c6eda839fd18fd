#include "core/device/library.h"

#include <dlfcn.h>
#include <string.h>

#include "core/base/error.h"

samefold_status sf_library_load(const char *file, const sf_symbol *symbols, size_t count,
                                void *functions)
{
    /* Never closed: drivers leave threads and exit handlers behind. */
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "%s", dlerror());
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "%s lacks %s", file ? file : "the program",
                           symbols[i].name);
        memcpy((char *)functions + symbols[i].offset, &address, sizeof address);
    }
    return SAMEFOLD_OK;
}
