#include "core/base/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

sf_digest sf_digest_add(sf_digest earlier, const void *bytes, size_t length)
{
    const XXH128_hash_t added = XXH3_128bits(bytes, length);
    const uint64_t both[] = {earlier.high, earlier.low, added.high64, added.low64};
    const XXH128_hash_t result = XXH3_128bits(both, sizeof both);
    return (sf_digest){result.high64, result.low64};
}
