/* Every backend keeps the contracts of core/backend.h. */
#include <math.h>
#include <string.h>

#include "core/runtime/kernel_cache.h"
#include "core/source/files.h"
#include "support/fixtures.h"

enum { GROUP_SIZE = 8, COUNT = 1024, SIZE = COUNT * sizeof(float) };

/* Each of its operations rounds differently if the compiler is left to its defaults. */
static const char probe_text[] =
    "typedef struct { i64 first; i64 operation; } words;\n"
    "KERNEL probe(const words w, GLOBAL const f32 *x, GLOBAL f32 *y, GLOBAL f32 *absent)\n"
    "{\n"
    "    const i64 i = w.first + sf_group() * SF_GROUP_SIZE + sf_lane();\n"
    "    const f32 a = x[i];\n"
    "    const f32 values[] = {a * a + a, 3.0f / a, sqrt(fabs(a)), a * 1e-39f};\n"
    "    y[i] = absent ? 0.0f : values[w.operation];\n"
    "}\n";

enum { MULTIPLY_ADD, DIVIDE, SQUARE_ROOT, DENORMAL };

static float on_host(int operation, float a)
{
    const float values[] = {a * a + a, 3.0F / a, sqrtf(fabsf(a)), a * 1e-39F};
    return values[operation];
}

static const char *in_dialect(const char *text)
{
    return test_format("#define SF_GROUP_SIZE %d\n#define SF_FP64 0\n%s\n%s", GROUP_SIZE,
                       sf_files[test_context()->capabilities.dialect].text, text);
}

static void release_probe(void *kernel)
{
    sf_kernel_release(test_context()->kernels, kernel);
}

static const sf_program *probe(void)
{
    const sf_program *kernel = NULL;
    assert_ok(sf_kernel_acquire(test_context()->kernels, in_dialect(probe_text), "probe", &kernel));
    test_defer(release_probe, (void *)kernel);
    return kernel;
}

static float *make_input(void)
{
    float *x = test_allocate(SIZE);
    for (int i = 0; i < COUNT; i++)
        x[i] = (float)(i + 1) / 37.0F;
    return x;
}

static void launch(const samefold_context *context, const sf_program *kernel, void *stream,
                   int operation, void *x, void *y)
{
    const sf_launch shape = {
        .group_count = COUNT / GROUP_SIZE,
        .group_size = GROUP_SIZE,
        .words = (const int64_t[]){0, operation},
        .word_count = 2,
        .buffers = (void *const[]){x, y, NULL},
        .buffer_count = 3,
    };
    assert_ok(context->backend->launch(context->device, stream, kernel, &shape));
}

static void check_output(int operation, const float *x, const float *y)
{
    for (int i = 0; i < COUNT; i++)
        if (y[i] != on_host(operation, x[i]))
            test_fail("operation %d on %a gave %a, not %a", operation, x[i], y[i],
                      on_host(operation, x[i]));
}

static void check_operation(samefold_context *context, const sf_program *kernel, int operation)
{
    const float *x = make_input();
    float *y = test_allocate(SIZE);
    void *buffer = test_buffer(context, SIZE);
    assert_ok(samefold_upload(context, buffer, 0, x, SIZE));
    launch(context, kernel, NULL, operation, buffer, buffer);
    assert_ok(samefold_download(context, y, buffer, 0, SIZE));
    check_output(operation, x, y);
}

static void arithmetic_rounds_as_on_the_host(void **state)
{
    (void)state;
    samefold_context *context = test_context();
    assert_in_range(probe()->max_group_size, GROUP_SIZE, context->capabilities.max_group_size);
    check_operation(context, probe(), MULTIPLY_ADD);
    if (context->capabilities.exact_divide) {
        check_operation(context, probe(), DIVIDE);
        check_operation(context, probe(), SQUARE_ROOT);
    }
    if (context->capabilities.denormals)
        check_operation(context, probe(), DENORMAL);
}

static void an_error_names_the_callers_line_and_column(void **state)
{
    (void)state;
    const char *source = in_dialect("KERNEL wrong(GLOBAL f32 *x) { x[0] = (\n"
                                    "#line 1 \"value\"\n"
                                    "x[1] +\n"
                                    "  2 * misspelt\n"
                                    "#line 1 \"rest\"\n"
                                    "); }\n");
    const sf_program *kernel = NULL;
    assert_refused(sf_kernel_acquire(test_context()->kernels, source, "wrong", &kernel),
                   SAMEFOLD_ERROR_EXPRESSION, "value:2:7:");
    assert_non_null(strstr(samefold_error_message(), "misspelt"));
}

static sf_kernel_counts run_with_cache(const char *folder)
{
    samefold_context *context =
        test_open(TEST_OPTIONS(.device = test_device()->id, .cache_directory = folder));
    const sf_program *kernel = NULL;
    assert_ok(sf_kernel_acquire(context->kernels, in_dialect(probe_text), "probe", &kernel));
    check_operation(context, kernel, MULTIPLY_ADD);
    sf_kernel_release(context->kernels, kernel);
    return sf_kernel_cache_counts(context->kernels);
}

static void a_cached_binary_runs_and_a_damaged_one_is_replaced(void **state)
{
    (void)state;
    const char *folder = test_folder();
    assert_int_equal(run_with_cache(folder).compiled, 1);
    assert_int_equal(run_with_cache(folder).from_disk, 1);

    const char *const *files;
    assert_int_equal(test_list_folder(folder, &files), 1);
    test_write_file(files[0], "not the kernel that was here before");
    assert_int_equal(run_with_cache(folder).compiled, 1);
    assert_int_equal(run_with_cache(folder).from_disk, 1);
}

/* Uploads on one stream, and computes, moves and downloads on another. */
static void events_order_and_time_streams(void **state)
{
    (void)state;
    samefold_context *context = test_context();
    const sf_backend *backend = context->backend;
    void *device = context->device;
    void *first = test_stream(context);
    void *second = test_stream(context);
    void *buffer = test_buffer(context, SIZE);
    void *other = test_buffer(context, 2 * SIZE);
    const float *x = make_input();
    sf_pinned pinned;
    assert_ok(backend->allocate_pinned(device, SIZE, &pinned));
    memcpy(pinned.host, x, SIZE);

    void *events[3] = {NULL};
    assert_ok(backend->upload(device, first, buffer, 0, pinned.host, SIZE));
    assert_ok(backend->record(device, first, &events[0]));
    assert_ok(backend->follow(device, second, events[0]));
    assert_ok(backend->record(device, second, &events[1]));
    launch(context, probe(), second, MULTIPLY_ADD, buffer, buffer);
    assert_ok(backend->copy(device, second, other, 12, buffer, 0, SIZE));
    assert_ok(backend->download(device, second, pinned.host, other, 12, SIZE));
    assert_ok(backend->record(device, second, &events[2]));
    assert_ok(backend->wait_event(device, events[2]));
    check_output(MULTIPLY_ADD, x, pinned.host);

    double seconds = -1;
    assert_ok(backend->elapsed(device, events[1], events[2], &seconds));
    assert_true(seconds >= 0);
    for (size_t i = 0; i < SF_LENGTH(events); i++)
        backend->release_event(device, events[i]);
    backend->release_pinned(device, &pinned);
}

static void wrapped_memory_is_used_in_place(void **state)
{
    (void)state;
    samefold_context *context = test_context();
    if (!context->description.wraps_host)
        test_skip("the device has memory of its own");
    float *x = make_input();
    float *y = (float *)test_allocate(SIZE + sizeof(float)) + 1;
    void *input = NULL;
    void *output = NULL;
    assert_ok(context->backend->wrap(context->device, x, SIZE, false, &input));
    assert_ok(context->backend->wrap(context->device, y, SIZE, true, &output));
    launch(context, probe(), NULL, MULTIPLY_ADD, input, output);
    assert_ok(context->backend->download(context->device, NULL, y, output, 0, SIZE));
    assert_ok(context->backend->wait(context->device, NULL));
    context->backend->release(context->device, input);
    context->backend->release(context->device, output);
    check_output(MULTIPLY_ADD, x, y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_rounds_as_on_the_host),
        cmocka_unit_test(an_error_names_the_callers_line_and_column),
        cmocka_unit_test(a_cached_binary_runs_and_a_damaged_one_is_replaced),
        cmocka_unit_test(events_order_and_time_streams),
        cmocka_unit_test(wrapped_memory_is_used_in_place),
    };
    return TEST_ON_DEVICES(tests);
}
