/* The kernel cache's bound, keys and locking, over a backend whose "binary" is the source itself.
 */
#include "core/runtime/kernel_cache.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/fixtures.h"

static atomic_int loaded;
static bool refuse_binaries;

/* Compiling the source "slow" posts the first, and then waits for the second. */
static sem_t slow_began;
static sem_t slow_may_end;

static samefold_status load(void *device, const sf_text *binary, const char *entry,
                            sf_program *program)
{
    (void)device;
    (void)entry;
    if (refuse_binaries)
        return SF_FAIL(SAMEFOLD_ERROR_DEVICE, "a stale binary");
    *program = (sf_program){.handle = strdup(binary->data)};
    loaded++;
    return SAMEFOLD_OK;
}

static samefold_status compile(void *device, const char *source, const char *entry, sf_text *binary,
                               sf_program *program)
{
    (void)device;
    if (strcmp(source, "wrong") == 0)
        return SF_FAIL(SAMEFOLD_ERROR_EXPRESSION, "%s does not compile", entry);
    if (strcmp(source, "slow") == 0) {
        sem_post(&slow_began);
        sem_wait(&slow_may_end);
    }
    if (binary)
        sf_text_add(binary, source);
    *program = (sf_program){.handle = strdup(source)};
    loaded++;
    return SAMEFOLD_OK;
}

static void unload(void *device, const sf_program *program)
{
    (void)device;
    free(program->handle);
    loaded--;
}

static void destroy_cache(void *cache)
{
    sf_kernel_cache_destroy(cache);
}

static sf_kernel_cache *make_cache(const char *compiler, const char *folder)
{
    static const sf_backend echo = {.compile = compile, .load = load, .unload = unload};
    sf_kernel_cache *cache = NULL;
    assert_ok(sf_kernel_cache_create(&echo, NULL, compiler, folder, &cache));
    test_defer(destroy_cache, cache);
    return cache;
}

/* Whether the cache gives the right kernel. */
static bool use(sf_kernel_cache *cache, const char *source, const char *entry)
{
    const sf_program *kernel = NULL;
    const bool right = sf_kernel_acquire(cache, source, entry, &kernel) == SAMEFOLD_OK &&
                       strcmp(kernel->handle, source) == 0;
    sf_kernel_release(cache, kernel);
    return right;
}

static bool use_numbered(sf_kernel_cache *cache, int number)
{
    char source[16];
    snprintf(source, sizeof source, "%d", number);
    return use(cache, source, "main");
}

static bool in_memory(sf_kernel_cache *cache, const char *source)
{
    const int64_t before = sf_kernel_cache_counts(cache).from_memory;
    return use(cache, source, "main") && sf_kernel_cache_counts(cache).from_memory > before;
}

static void idle_kernels_are_bounded_and_held_ones_stay(void **state)
{
    (void)state;
    const size_t mark = test_mark();
    sf_kernel_cache *cache = make_cache("compiler", "");
    const sf_program *held = NULL;
    assert_ok(sf_kernel_acquire(cache, "held", "main", &held));
    for (int i = 0; i < 2 * SF_IDLE_KERNEL_LIMIT; i++)
        assert_true(use_numbered(cache, i) && use(cache, "favourite", "main"));

    assert_int_equal(loaded, SF_IDLE_KERNEL_LIMIT + 1);
    assert_int_equal(sf_kernel_cache_counts(cache).compiled, 2 * SF_IDLE_KERNEL_LIMIT + 2);
    assert_string_equal(held->handle, "held");
    assert_true(in_memory(cache, "favourite"));
    assert_false(in_memory(cache, "0"));
    sf_kernel_release(cache, held);
    test_release_to(mark);
    assert_int_equal(loaded, 0);
}

static bool comes_from_disk(const char *folder, const char *compiler, const char *source,
                            const char *entry)
{
    sf_kernel_cache *cache = make_cache(compiler, folder);
    assert_true(use(cache, source, entry));
    return sf_kernel_cache_counts(cache).from_disk == 1;
}

static void the_key_covers_compiler_source_and_entry(void **state)
{
    (void)state;
    const char *folder = test_folder();
    assert_false(comes_from_disk(folder, "1.0", "text", "main"));
    assert_true(comes_from_disk(folder, "1.0", "text", "main"));
    assert_false(comes_from_disk(folder, "1.1", "text", "main"));
    assert_false(comes_from_disk(folder, "1.0", "texts", "main"));
    assert_false(comes_from_disk(folder, "1.0", "text", "other"));
    assert_false(comes_from_disk(folder, "1.0", "ext", "maint"));

    refuse_binaries = true;
    const bool refused = !comes_from_disk(folder, "1.0", "text", "main");
    refuse_binaries = false;
    assert_true(refused);
}

enum { THREADS = 6 };

/* Thread 0 works while the others want one slow kernel. If it were held up, the test would hang. */
static bool work_beside_a_slow_compile(void *cache, int number)
{
    if (number > 0)
        return use(cache, "slow", "main");
    sem_wait(&slow_began);
    const bool passed = use(cache, "ready", "main") && use(cache, "new", "main") &&
                        sf_kernel_cache_counts(cache).compiled == 2;
    sem_post(&slow_may_end);
    return passed;
}

static void a_compile_happens_once_and_stalls_no_other_kernel(void **state)
{
    (void)state;
    sem_init(&slow_began, 0, 0);
    sem_init(&slow_may_end, 0, 0);
    sf_kernel_cache *cache = make_cache("compiler", "");
    assert_true(use(cache, "ready", "main"));
    test_on_threads(THREADS, work_beside_a_slow_compile, cache);
    assert_int_equal(sf_kernel_cache_counts(cache).compiled, 3);
}

static bool churn(void *cache, int number)
{
    for (int i = 0; i < 4 * SF_IDLE_KERNEL_LIMIT; i++) {
        sf_set_message("thread %d", number);
        if (use(cache, "wrong", "main") || !strstr(samefold_error_message(), "does not compile") ||
            !use_numbered(cache, i * (number + 1) % (2 * SF_IDLE_KERNEL_LIMIT)))
            return false;
    }
    return true;
}

static void threads_evict_and_each_gets_its_own_error(void **state)
{
    (void)state;
    test_on_threads(THREADS, churn, make_cache("compiler", ""));
    /* The last build left one short of the limit idle, and each thread may have held one more. */
    assert_in_range(loaded, SF_IDLE_KERNEL_LIMIT - 1, SF_IDLE_KERNEL_LIMIT - 1 + THREADS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_kernels_are_bounded_and_held_ones_stay),
        cmocka_unit_test(the_key_covers_compiler_source_and_entry),
        cmocka_unit_test(a_compile_happens_once_and_stalls_no_other_kernel),
        cmocka_unit_test(threads_evict_and_each_gets_its_own_error),
    };
    return TEST_ON_HOST(tests);
}
