#include "fixtures.h"

#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reference/reference.h"
#include "reference/values.h"

/* ---- Objects --------------------------------------------------------------------------------- */

static void destroy_context(void *context)
{
    samefold_context_destroy(context);
}

static void destroy_plan(void *plan)
{
    samefold_plan_destroy(plan);
}

samefold_context *test_own_context(samefold_context *context)
{
    test_defer(destroy_context, context);
    return context;
}

samefold_context *test_open(const samefold_context_options *options)
{
    samefold_context *context = NULL;
    assert_ok(samefold_context_create(options, &context));
    return test_own_context(context);
}

samefold_plan *test_plan_in(samefold_context *context, const samefold_problem *problem,
                            uint32_t flags)
{
    samefold_plan *plan = NULL;
    assert_ok(samefold_plan_create(context, problem, flags, &plan));
    test_defer(destroy_plan, plan);
    return plan;
}

typedef struct owned_handle {
    void (*release)(void *device, void *handle);
    void *device;
    void *handle;
} owned_handle;

static void release_handle(void *item)
{
    const owned_handle *owned = item;
    owned->release(owned->device, owned->handle);
}

void *test_buffer(samefold_context *context, uint64_t size)
{
    owned_handle owned = {context->backend->release, context->device, NULL};
    assert_ok(samefold_allocate(context, size, &owned.handle));
    test_defer(release_handle, TEST_KEEP(&owned));
    return owned.handle;
}

void *test_stream(samefold_context *context)
{
    owned_handle owned = {context->backend->release_stream, context->device, NULL};
    assert_ok(context->backend->create_stream(context->device, &owned.handle));
    test_defer(release_handle, TEST_KEEP(&owned));
    return owned.handle;
}

samefold_array *test_upload_to(samefold_context *context, const samefold_array *host)
{
    samefold_array *device = TEST_KEEP(host);
    device->memory = SAMEFOLD_DEVICE;
    device->data = test_buffer(context, host->buffer_size);
    assert_ok(samefold_upload(context, device->data, 0, host->data, host->buffer_size));
    return device;
}

/* ---- The sum --------------------------------------------------------------------------------- */

enum { SUM_LENGTH = 1 << 20, KNOWN_SALTS = 4 };

/* Filling and summing take the host far longer than any device, and tests repeat a few salts. */
static struct known_sum {
    bool made;
    float elements[SUM_LENGTH];
    float total;
} known_sums[KNOWN_SALTS];

test_sum test_make_sum(uint64_t salt)
{
    test_sum sum = {
        .input = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(SUM_LENGTH)),
        .output = TEST_ARRAY(.type = SAMEFOLD_F32),
    };
    sum.expected = test_copy(sum.output);
    struct known_sum *known = salt < KNOWN_SALTS ? &known_sums[salt] : NULL;
    if (known && known->made) {
        memcpy(ref_address(sum.input, 0), known->elements, sizeof known->elements);
        test_put(sum.expected, 0, known->total);
        return sum;
    }
    ref_reduce(SAMEFOLD_SUM, test_fill(sum.input, TEST_VARIED, salt), 1, sum.expected);
    if (known) {
        memcpy(known->elements, ref_address(sum.input, 0), sizeof known->elements);
        known->total = test_get_float(sum.expected, 0);
        known->made = true;
    }
    return sum;
}

const samefold_problem *test_sum_problem(const samefold_array *input, const samefold_array *output)
{
    const samefold_result *result =
        TEST_KEEP(SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = 1, .output = output));
    return TEST_KEEP(SAMEFOLD_PROBLEM(.input_count = 1, .inputs = TEST_KEEP(&input),
                                      .result_count = 1, .results = TEST_KEEP(&result)));
}

void test_check_sum(samefold_context *context, const test_sum *sum, const samefold_array *output)
{
    const samefold_array *found = test_copy(sum->output);
    assert_ok(samefold_download(context, found->data, output->data, 0, found->buffer_size));
    assert_same_bits(found, sum->expected);
}

/* ---- Files and the environment --------------------------------------------------------------- */

/* NOLINTNEXTLINE(misc-no-recursion): folders nest. */
static void remove_tree(void *path)
{
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char child[1024];
        snprintf(child, sizeof child, "%s/%s", (const char *)path, entry->d_name);
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            unlink(child) != 0)
            remove_tree(child);
    }
    if (folder)
        closedir(folder);
    rmdir(path);
}

const char *test_folder(void)
{
    const char *base = getenv("TMPDIR");
    char *path = test_format("%s/samefold-test-XXXXXX", base && *base ? base : "/tmp");
    assert_non_null(mkdtemp(path));
    test_defer(remove_tree, path);
    return path;
}

int test_list_folder(const char *folder, const char *const **paths)
{
    enum { MAX_ENTRIES = 255 };
    const char **list = test_allocate((MAX_ENTRIES + 1) * sizeof *list);
    int count = 0;
    DIR *stream = opendir(folder);
    for (const struct dirent *entry; stream && count < MAX_ENTRIES && (entry = readdir(stream));)
        if (entry->d_name[0] != '.')
            list[count++] = test_format("%s/%s", folder, entry->d_name);
    if (stream)
        closedir(stream);
    if (paths)
        *paths = list;
    return count;
}

void test_write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        test_fail("cannot write %s", path);
}

typedef struct variable {
    const char *name;
    const char *value;
} variable;

static void apply_variable(void *item)
{
    const variable *setting = item;
    if (setting->value)
        setenv(setting->name, setting->value, 1);
    else
        unsetenv(setting->name);
}

void test_set_variable(const char *name, const char *value)
{
    const char *old = getenv(name);
    const variable restore = {name, old ? test_format("%s", old) : NULL};
    test_defer(apply_variable, TEST_KEEP(&restore));
    apply_variable(&(variable){name, value});
}

/* ---- Threads and processes ------------------------------------------------------------------- */

typedef struct worker {
    bool (*task)(void *shared, int number);
    void *shared;
    int number;
    bool passed;
    pthread_t thread;
} worker;

static void *work(void *argument)
{
    worker *self = argument;
    self->passed = self->task(self->shared, self->number);
    if (!self->passed)
        fprintf(stderr, "worker %d failed; its last message was: %s\n", self->number,
                samefold_error_message());
    return NULL;
}

void test_on_threads(int count, bool (*task)(void *shared, int number), void *shared)
{
    worker *workers = test_allocate((size_t)count * sizeof *workers);
    for (int i = 0; i < count; i++) {
        workers[i] = (worker){.task = task, .shared = shared, .number = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < count; i++)
        assert_true(workers[i].passed);
}

void test_in_processes(int count, bool (*task)(void *shared, int number), void *shared)
{
    pid_t *children = test_allocate((size_t)count * sizeof *children);
    for (int i = 0; i < count; i++) {
        children[i] = fork();
        assert_true(children[i] >= 0);
        if (children[i] == 0) {
            worker self = {.task = task, .shared = shared, .number = i};
            work(&self);
            _exit(self.passed ? EXIT_SUCCESS : EXIT_FAILURE);
        }
    }
    int failures = 0;
    for (int i = 0; i < count; i++) {
        int status = -1;
        waitpid(children[i], &status, 0);
        failures += status != 0;
    }
    assert_int_equal(failures, 0);
}
