#include "routes/guards.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/runtime/api/context.h"
#include "support/runner.h"

/* A guard is long enough to take all of a small overrun, so that the test can still report it. */
enum { GUARD_SIZE = 4096, GUARD_BYTE = 0xa5, MOST_GUARDED = 4096 };

static struct {
    pthread_mutex_t mutex;
    struct {
        const void *handle;
        size_t size;
    } live[MOST_GUARDED];
    int count;
    const char *spoiled; /* What kind of memory was overrun, if any. */
    const sf_backend *real;
    sf_backend guarding;
} guards = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool guards_host;

static void remember(const void *handle, size_t size)
{
    pthread_mutex_lock(&guards.mutex);
    if (guards.count == MOST_GUARDED)
        abort();
    guards.live[guards.count].handle = handle;
    guards.live[guards.count++].size = size;
    pthread_mutex_unlock(&guards.mutex);
}

/* Returns whether the memory was guarded. */
static bool forget(const void *handle, size_t *size)
{
    pthread_mutex_lock(&guards.mutex);
    int i = 0;
    while (i < guards.count && guards.live[i].handle != handle)
        i++;
    const bool found = i < guards.count;
    if (found) {
        *size = guards.live[i].size;
        guards.live[i] = guards.live[--guards.count];
    }
    pthread_mutex_unlock(&guards.mutex);
    return found;
}

static void inspect(const unsigned char *guard, const char *kind)
{
    for (int i = 0; i < GUARD_SIZE; i++)
        if (guard[i] != GUARD_BYTE)
            guards.spoiled = kind;
}

/* ---- Host memory ----------------------------------------------------------------------------- */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
void *__real_calloc(size_t count, size_t size);
void __real_free(void *memory);
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *memory);

void *__wrap_calloc(size_t count, size_t size)
{
    if (!guards_host)
        return __real_calloc(count, size);
    size *= count;
    unsigned char *block = __real_calloc(1, GUARD_SIZE + size + GUARD_SIZE);
    if (!block)
        return NULL;
    memset(block, GUARD_BYTE, GUARD_SIZE);
    memset(block + GUARD_SIZE + size, GUARD_BYTE, GUARD_SIZE);
    remember(block + GUARD_SIZE, size);
    return block + GUARD_SIZE;
}

void __wrap_free(void *memory)
{
    unsigned char *block = memory;
    size_t size = 0;
    if (block && forget(block, &size)) {
        inspect(block + size, "host memory");
        block -= GUARD_SIZE;
        inspect(block, "host memory");
    }
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* ---- Device memory --------------------------------------------------------------------------- */

static samefold_status add_guard(void *device, uint64_t size, const void *contents, void *buffer)
{
    unsigned char guard[GUARD_SIZE];
    memset(guard, GUARD_BYTE, sizeof guard);
    remember(buffer, size);
    if (contents)
        SF_TRY(guards.real->upload(device, NULL, buffer, 0, contents, size));
    SF_TRY(guards.real->upload(device, NULL, buffer, size, guard, sizeof guard));
    return guards.real->wait(device, NULL);
}

static samefold_status guarded_allocate_own(void *device, uint64_t size, const void *contents,
                                            void **buffer)
{
    SF_TRY(guards.real->allocate(device, size + GUARD_SIZE, buffer));
    return add_guard(device, size, contents, *buffer);
}

static samefold_status guarded_allocate(void *device, uint64_t size, void **buffer)
{
    return guarded_allocate_own(device, size, NULL, buffer);
}

static void guarded_release(void *device, void *buffer)
{
    unsigned char guard[GUARD_SIZE] = {0};
    size_t size = 0;
    if (forget(buffer, &size)) {
        guards.real->download(device, NULL, guard, buffer, size, sizeof guard);
        guards.real->wait(device, NULL);
        inspect(guard, "a device buffer");
    }
    guards.real->release(device, buffer);
}

/* ---- Starting and stopping ------------------------------------------------------------------- */

static void stop(void *item)
{
    samefold_context *context = item;
    const sf_capabilities capabilities = context->capabilities;
    sf_context_set_capabilities(context, &capabilities); /* Which frees the cached plans. */
    context->backend = guards.real;
    guards_host = false;
}

void test_start_guards(void)
{
    samefold_context *context = test_context();
    guards.real = context->backend;
    guards.guarding = *guards.real;
    guards.guarding.allocate = guarded_allocate;
    guards.guarding.allocate_own = guarded_allocate_own;
    guards.guarding.release = guarded_release;
    guards.spoiled = NULL;
    context->backend = &guards.guarding;
    guards_host = true;
    test_defer(stop, context);
}

void test_check_guards(void)
{
    stop(test_context());
    if (guards.spoiled)
        test_fail("something wrote outside %s that the library had allocated", guards.spoiled);
}
