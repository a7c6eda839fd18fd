/* A context's compiled kernels: in memory, else from the disk cache, else from the compiler.
 * Thread-safe; a compile holds up only the threads that want the very same kernel. */
#ifndef SF_KERNEL_CACHE_H
#define SF_KERNEL_CACHE_H

#include "core/backend.h"
#include "core/source/spec.h"

typedef struct sf_kernel_cache sf_kernel_cache;

/* Before each build, the kernels that nobody holds are cut to fewer than this. The least recently
 * used go first. */
enum { SF_IDLE_KERNEL_LIMIT = 256 };

/* The bytes of stack that a compiler needs for the library's own text. A caller's thread may have
 * fewer, so whatever can compile runs as an sf_task. The function is the failure to start one. */
enum { SF_COMPILER_STACK_SIZE = 16 << 20 };
samefold_status sf_no_room_for_compiler(size_t stack_size);

/* `directory` is the disk cache's, or "" for none. `compiler` is the sf_description's. */
samefold_status sf_kernel_cache_create(const sf_backend *backend, void *device,
                                       const char *compiler, const char *directory,
                                       sf_kernel_cache **cache);
/* Every kernel must have been released. */
void sf_kernel_cache_destroy(sf_kernel_cache *cache);

/* Gives the kernel `entry` of `source`, which stays loaded until its last holder releases it. */
samefold_status sf_kernel_acquire(sf_kernel_cache *cache, const char *source, const char *entry,
                                  const sf_program **kernel);
/* Leaves that kernel in the cache, given what the backend's `compile_ahead` made of it. A failure
 * is left for sf_kernel_acquire() to meet again. */
void sf_kernel_preload(sf_kernel_cache *cache, const char *source, const char *entry,
                       const sf_text *binary);
/* Like sf_kernel_acquire(), for the text that a specification assembles to. */
samefold_status sf_kernel_acquire_specified(sf_kernel_cache *cache, const sf_spec *spec,
                                            const sf_program **kernel);
/* Acquires that kernel only if it takes no assembling, building or waiting; else gives NULL. */
const sf_program *sf_kernel_find(sf_kernel_cache *cache, const sf_spec *spec);
/* Accepts NULL. */
void sf_kernel_release(sf_kernel_cache *cache, const sf_program *kernel);

/* Where the kernels asked for so far came from. */
typedef struct sf_kernel_counts {
    int64_t compiled;
    int64_t from_disk;
    int64_t from_memory;
} sf_kernel_counts;
sf_kernel_counts sf_kernel_cache_counts(sf_kernel_cache *cache);

#endif
