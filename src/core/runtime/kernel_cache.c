#include "core/runtime/kernel_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/clock.h"
#include "core/base/log.h"
#include "core/device/disk_cache.h"
#include "core/host/floats.h"
#include "core/source/assembly.h"

typedef struct cached_kernel {
    sf_program program; /* First, so that a holder's pointer leads back here. */
    sf_digest key;      /* Of its text and the compiler. */
    sf_digest identity; /* Of the last specification that gave that text, if any did. */
    int64_t holders;
    bool ready; /* Until then, its one holder is building it. */
    struct cached_kernel *next;
} cached_kernel;

struct sf_kernel_cache {
    const sf_backend *backend;
    void *device;
    sf_digest compiler;
    char *directory;

    pthread_mutex_t lock; /* Guards what follows. Never held across a call of the backend. */
    pthread_cond_t build_ended;
    cached_kernel *kernels; /* The most recently used first. */
    int idle_count;
    sf_kernel_counts counts;
};

samefold_status sf_kernel_cache_create(const sf_backend *backend, void *device,
                                       const char *compiler, const char *directory,
                                       sf_kernel_cache **cache)
{
    sf_kernel_cache *made = malloc(sizeof *made);
    char *copy = strdup(directory);
    if (!made || !copy) {
        free(made);
        free(copy);
        return SF_OUT_OF_HOST_MEMORY();
    }
    *made = (sf_kernel_cache){
        .backend = backend,
        .device = device,
        .compiler = sf_digest_add((sf_digest){0}, compiler, strlen(compiler)),
        .directory = copy,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .build_ended = PTHREAD_COND_INITIALIZER,
    };
    *cache = made;
    return SAMEFOLD_OK;
}

static void destroy_kernel(const sf_kernel_cache *cache, cached_kernel *kernel)
{
    cache->backend->unload(cache->device, &kernel->program);
    free(kernel);
}

void sf_kernel_cache_destroy(sf_kernel_cache *cache)
{
    if (!cache)
        return;
    while (cache->kernels) {
        cached_kernel *kernel = cache->kernels;
        cache->kernels = kernel->next;
        destroy_kernel(cache, kernel);
    }
    pthread_cond_destroy(&cache->build_ended);
    pthread_mutex_destroy(&cache->lock);
    free(cache->directory);
    free(cache);
}

sf_kernel_counts sf_kernel_cache_counts(sf_kernel_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    const sf_kernel_counts counts = cache->counts;
    pthread_mutex_unlock(&cache->lock);
    return counts;
}

/* ---- The list. These need the lock. ---------------------------------------------------------- */

static cached_kernel *find(const sf_kernel_cache *cache, sf_digest key)
{
    cached_kernel *kernel = cache->kernels;
    while (kernel && !sf_digest_equal(kernel->key, key))
        kernel = kernel->next;
    return kernel;
}

static void put_first(sf_kernel_cache *cache, cached_kernel *kernel)
{
    kernel->next = cache->kernels;
    cache->kernels = kernel;
}

static void take_out(sf_kernel_cache *cache, const cached_kernel *kernel)
{
    cached_kernel **link = &cache->kernels;
    while (*link != kernel)
        link = &(*link)->next;
    *link = kernel->next;
}

static cached_kernel *last_idle(const sf_kernel_cache *cache)
{
    cached_kernel *last = NULL;
    for (cached_kernel *kernel = cache->kernels; kernel; kernel = kernel->next)
        if (kernel->holders == 0)
            last = kernel;
    return last;
}

static void add_holder(sf_kernel_cache *cache, cached_kernel *kernel)
{
    cache->idle_count -= kernel->holders == 0;
    cache->counts.from_memory++;
    kernel->holders++;
}

/* Holds the kernel with this key. If it is not ready, it is new, and the caller must build it.
 * When another thread's build fails, each waiter tries for itself, and so gets its own message. */
static cached_kernel *hold(sf_kernel_cache *cache, sf_digest key)
{
    cached_kernel *kernel;
    while ((kernel = find(cache, key)) && !kernel->ready)
        pthread_cond_wait(&cache->build_ended, &cache->lock);
    if (kernel) {
        add_holder(cache, kernel);
    } else if ((kernel = malloc(sizeof *kernel))) {
        *kernel = (cached_kernel){.key = key, .holders = 1};
        put_first(cache, kernel);
    }
    return kernel;
}

/* ---- Building, without the lock -------------------------------------------------------------- */

samefold_status sf_no_room_for_compiler(size_t stack_size)
{
    return SF_FAIL(SAMEFOLD_ERROR_MEMORY,
                   "cannot start a thread with a stack of %zu MiB for the compiler; raise the "
                   "limits on threads and address space",
                   stack_size >> 20);
}

static bool load_from_disk(const sf_kernel_cache *cache, const char *entry, cached_kernel *kernel)
{
    sf_text binary = {0};
    if (!*cache->directory || !sf_disk_cache_read(cache->directory, kernel->key, &binary))
        return false;
    const bool loaded =
        cache->backend->load(cache->device, &binary, entry, &kernel->program) == SAMEFOLD_OK;
    if (loaded)
        sf_log("kernel %s: disk cache hit", entry);
    else
        sf_log("kernel %s: the cached binary was refused: %s", entry, samefold_error_message());
    sf_text_free(&binary);
    return loaded;
}

static samefold_status compile(const sf_kernel_cache *cache, const char *source, const char *entry,
                               cached_kernel *kernel)
{
    const double start = sf_seconds();
    sf_text binary = {0};
    const samefold_status status = cache->backend->compile(
        cache->device, source, entry, *cache->directory ? &binary : NULL, &kernel->program);
    sf_log("kernel %s: %s in %.0f ms", entry,
           status == SAMEFOLD_OK ? "compiled" : "failed to compile", 1e3 * (sf_seconds() - start));
    if (status == SAMEFOLD_OK && binary.length > 0 && !binary.failed)
        sf_disk_cache_write(cache->directory, kernel->key, &binary, SF_DISK_CACHE_LIMIT);
    sf_text_free(&binary);
    return status;
}

/* Unloading a kernel can wait for the device, as loading one can. So it happens only here, and
 * never when a plan is destroyed. */
static void make_room(sf_kernel_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    while (cache->idle_count >= SF_IDLE_KERNEL_LIMIT) {
        cached_kernel *evicted = last_idle(cache);
        take_out(cache, evicted);
        cache->idle_count--;
        pthread_mutex_unlock(&cache->lock);
        destroy_kernel(cache, evicted);
        pthread_mutex_lock(&cache->lock);
    }
    pthread_mutex_unlock(&cache->lock);
}

/* Makes a new kernel ready, or else removes and frees it. `binary` may be NULL. */
static samefold_status build(sf_kernel_cache *cache, const char *source, const char *entry,
                             const sf_text *binary, cached_kernel *kernel)
{
    SF_DEFAULT_FLOATS();
    make_room(cache);
    const bool loaded = !binary && load_from_disk(cache, entry, kernel);
    samefold_status status = SAMEFOLD_OK;
    if (binary)
        status = cache->backend->load(cache->device, binary, entry, &kernel->program);
    else if (!loaded)
        status = compile(cache, source, entry, kernel);

    pthread_mutex_lock(&cache->lock);
    if (status == SAMEFOLD_OK) {
        kernel->ready = true;
        cache->counts.from_disk += loaded;
        cache->counts.compiled += !loaded;
    } else {
        take_out(cache, kernel);
        free(kernel);
    }
    pthread_cond_broadcast(&cache->build_ended);
    pthread_mutex_unlock(&cache->lock);
    return status;
}

/* ---- Holding --------------------------------------------------------------------------------- */

static sf_digest key_of(const sf_kernel_cache *cache, const char *source, const char *entry)
{
    const sf_digest named = sf_digest_add(cache->compiler, entry, strlen(entry));
    return sf_digest_add(named, source, strlen(source));
}

const sf_program *sf_kernel_find(sf_kernel_cache *cache, const sf_spec *spec)
{
    const sf_digest identity = sf_spec_identity(spec);
    pthread_mutex_lock(&cache->lock);
    cached_kernel *kernel = cache->kernels;
    while (kernel && !sf_digest_equal(kernel->identity, identity))
        kernel = kernel->next;
    if (kernel)
        add_holder(cache, kernel);
    pthread_mutex_unlock(&cache->lock);
    if (!kernel)
        return NULL;
    sf_log("kernel " SF_KERNEL_NAME ": memory cache hit");
    return &kernel->program;
}

static samefold_status acquire(sf_kernel_cache *cache, const char *source, const char *entry,
                               const sf_text *binary, const sf_program **kernel)
{
    const sf_digest key = key_of(cache, source, entry);
    pthread_mutex_lock(&cache->lock);
    cached_kernel *held = hold(cache, key);
    pthread_mutex_unlock(&cache->lock);

    if (!held)
        return SF_OUT_OF_HOST_MEMORY();
    if (held->ready)
        sf_log("kernel %s: memory cache hit", entry);
    else
        SF_TRY(build(cache, source, entry, binary, held));
    *kernel = &held->program;
    return SAMEFOLD_OK;
}

samefold_status sf_kernel_acquire(sf_kernel_cache *cache, const char *source, const char *entry,
                                  const sf_program **kernel)
{
    return acquire(cache, source, entry, NULL, kernel);
}

void sf_kernel_preload(sf_kernel_cache *cache, const char *source, const char *entry,
                       const sf_text *binary)
{
    const sf_program *kernel = NULL;
    if (acquire(cache, source, entry, binary, &kernel) == SAMEFOLD_OK)
        sf_kernel_release(cache, kernel);
}

samefold_status sf_kernel_acquire_specified(sf_kernel_cache *cache, const sf_spec *spec,
                                            const sf_program **kernel)
{
    sf_text text = {0};
    samefold_status status = sf_assemble(spec, &text);
    if (status == SAMEFOLD_OK)
        status = sf_kernel_acquire(cache, text.data, SF_KERNEL_NAME, kernel);
    sf_text_free(&text);
    SF_TRY(status);

    /* Only now that it is ready may sf_kernel_find() see it. */
    pthread_mutex_lock(&cache->lock);
    ((cached_kernel *)*kernel)->identity = sf_spec_identity(spec);
    pthread_mutex_unlock(&cache->lock);
    return SAMEFOLD_OK;
}

void sf_kernel_release(sf_kernel_cache *cache, const sf_program *kernel)
{
    if (!kernel)
        return;
    cached_kernel *held = (cached_kernel *)kernel;
    pthread_mutex_lock(&cache->lock);
    take_out(cache, held);
    put_first(cache, held);
    cache->idle_count += --held->holders == 0;
    pthread_mutex_unlock(&cache->lock);
}
