#include "support/runner.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct deferred {
    void (*release)(void *);
    void *item;
} deferred;

static samefold_context *context;
static samefold_device_info device;
static char description[1024];
static deferred *pending;
static size_t pending_count;
static size_t pending_capacity;

/* ---- Settings -------------------------------------------------------------------------------- */

static uint64_t number_from(const char *variable)
{
    const char *text = getenv(variable);
    return text && *text ? strtoull(text, NULL, 10) : 1;
}

void test_require_effort(void)
{
    if (test_effort() == 1)
        test_skip("it compiles many kernels; set SAMEFOLD_TEST_EFFORT=2");
}

int test_effort(void)
{
    return (int)sf_clamp((int64_t)number_from("SAMEFOLD_TEST_EFFORT"), 1, 1000);
}

uint64_t test_seed(void)
{
    return number_from("SAMEFOLD_TEST_SEED");
}

/* Kernels go to the build folder, not to the user's caches, unless a variable names one. */
static void use_private_caches(void)
{
    setenv("XDG_CACHE_HOME", TEST_CACHE_DIRECTORY, 1);
    setenv("POCL_CACHE_DIR", TEST_CACHE_DIRECTORY "/pocl", 0);
    setenv("CUDA_CACHE_PATH", TEST_CACHE_DIRECTORY "/nvidia", 0);
}

/* ---- Memory ---------------------------------------------------------------------------------- */

void test_defer(void (*release)(void *), void *item)
{
    if (pending_count == pending_capacity) {
        deferred *grown = realloc(pending, (2 * pending_capacity + 64) * sizeof *grown);
        if (!grown)
            test_fail("the host is out of memory");
        pending = grown;
        pending_capacity = 2 * pending_capacity + 64;
    }
    pending[pending_count++] = (deferred){release, item};
}

size_t test_mark(void)
{
    return pending_count;
}

void test_release_to(size_t mark)
{
    while (pending_count > mark) {
        const deferred last = pending[--pending_count];
        last.release(last.item);
    }
}

void *test_allocate(size_t size)
{
    void *memory = NULL;
    if (posix_memalign(&memory, 64, size ? size : 1) != 0)
        test_fail("the host cannot allocate %zu bytes", size);
    test_defer(free, memory);
    return memset(memory, 0, size);
}

void *test_keep(const void *bytes, size_t size)
{
    return bytes ? memcpy(test_allocate(size), bytes, size) : NULL;
}

char *test_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = test_allocate(size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

/* ---- Failing --------------------------------------------------------------------------------- */

void test_describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

void test_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    print_error("\n  with SAMEFOLD_BACKEND=%s SAMEFOLD_TEST_SEED=%" PRIu64 "\n", device.id,
                test_seed());
    if (*description)
        print_error("  in the case: %s\n", description);
    fail();
    abort(); /* Never reached, but cmocka does not declare that. */
}

void test_skip(const char *reason)
{
    print_message("skipped: %s\n", reason);
    skip();
    abort(); /* Likewise. */
}

void test_check_status(samefold_status status, samefold_status expected, const char *words,
                       const char *file, int line)
{
    const char *message = status == SAMEFOLD_OK ? "" : samefold_error_message();
    if (status != expected)
        test_fail("%s:%d: status %d, not %d: %s", file, line, status, expected, message);
    if (!strstr(message, words))
        test_fail("%s:%d: \"%s\" is missing from the message: %s", file, line, words, message);
}

/* ---- Running --------------------------------------------------------------------------------- */

samefold_context *test_context(void)
{
    return context;
}

const samefold_device_info *test_device(void)
{
    return &device;
}

bool test_device_has(samefold_type type)
{
    return (device.flags & SAMEFOLD_DEVICE_FP64) || (type != SAMEFOLD_F64 && type != SAMEFOLD_C128);
}

void test_require_fp64(void)
{
    if (!test_device_has(SAMEFOLD_F64))
        test_skip("the device has no fp64");
}

static int finish_test(void **state)
{
    (void)state;
    test_release_to(0);
    *description = '\0';
    return 0;
}

static bool run_suite(const char *name, const struct CMUnitTest *tests, size_t count)
{
    struct CMUnitTest *copies = calloc(count, sizeof *copies);
    if (!copies)
        return false;
    for (size_t i = 0; i < count; i++) {
        copies[i] = tests[i];
        if (!copies[i].teardown_func)
            copies[i].teardown_func = finish_test;
    }
    cmocka_set_test_filter(getenv("SAMEFOLD_TEST_FILTER"));
    const int failures = _cmocka_run_group_tests(name, copies, count, NULL, NULL);
    test_release_to(0);
    free(copies);
    return failures == 0;
}

/* A NULL `id` is the device that SAMEFOLD_BACKEND names. */
static bool run_on_device(const char *id, const struct CMUnitTest *tests, size_t count)
{
    const samefold_context_options options = {.struct_size = sizeof options, .device = id};
    device = (samefold_device_info){.struct_size = sizeof device};
    bool passed = samefold_context_create(&options, &context) == SAMEFOLD_OK &&
                  samefold_context_describe(context, &device) == SAMEFOLD_OK;
    if (passed) {
        print_message("Testing %s: %s (%s)\n", device.id, device.name, device.driver);
        passed = run_suite(device.id, tests, count);
    } else {
        print_error("Cannot open the device: %s\n", samefold_error_message());
    }
    samefold_context_destroy(context);
    context = NULL;
    return passed;
}

int test_on_devices(const struct CMUnitTest *tests, size_t count)
{
    use_private_caches();
    const char *chosen = getenv("SAMEFOLD_BACKEND");
    if (chosen && *chosen)
        return run_on_device(NULL, tests, count) ? EXIT_SUCCESS : EXIT_FAILURE;

    int tested = 0;
    bool passed = true;
    samefold_device_info info = {.struct_size = sizeof info};
    for (uint32_t i = 0; samefold_device_describe(i, &info) == SAMEFOLD_OK; i++) {
        if (*info.problem) {
            print_message("Skipping %s: %s\n", info.id, info.problem);
            continue;
        }
        passed = run_on_device(info.id, tests, count) && passed;
        tested++;
    }
    if (tested == 0)
        print_error("There is no device to test on.\n");
    return passed && tested > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int test_on_host(const struct CMUnitTest *tests, size_t count)
{
    use_private_caches();
    return run_suite("host", tests, count) ? EXIT_SUCCESS : EXIT_FAILURE;
}
