/* What the embedding tests share. Everything made here is undone when the test ends. */
#ifndef TEST_FIXTURES_H
#define TEST_FIXTURES_H

#include "core/runtime/api/context.h"
#include "support/cases.h"

#define TEST_OPTIONS(...) SAMEFOLD_STRUCT(samefold_context_options, __VA_ARGS__)

/* Takes over a context, to destroy it when the test ends. */
samefold_context *test_own_context(samefold_context *context);

samefold_context *test_open(const samefold_context_options *options);
samefold_plan *test_plan_in(samefold_context *context, const samefold_problem *problem,
                            uint32_t flags);
void *test_buffer(samefold_context *context, uint64_t size);
void *test_stream(samefold_context *context);

/* Like test_upload(), in any context. */
samefold_array *test_upload_to(samefold_context *context, const samefold_array *host);

/* A sum of f32 that takes more than one launch on any device, and so needs scratch. */
typedef struct test_sum {
    samefold_array *input; /* These three are on the host. */
    samefold_array *output;
    samefold_array *expected;
} test_sum;
test_sum test_make_sum(uint64_t salt);
const samefold_problem *test_sum_problem(const samefold_array *input, const samefold_array *output);
/* Fetches a device copy of the sum's output, and checks it. */
void test_check_sum(samefold_context *context, const test_sum *sum, const samefold_array *output);

/* An empty folder. */
const char *test_folder(void);
/* The paths of a folder's entries, in no order, ending with NULL. Gives how many there are. */
int test_list_folder(const char *folder, const char *const **paths);
void test_write_file(const char *path, const char *text);

/* A NULL value removes the variable. */
void test_set_variable(const char *name, const char *value);

/* Runs `task` on `count` threads, with each one's number, and waits for them. cmocka's checks work
 * only on the main thread, so a task returns whether it passed. */
void test_on_threads(int count, bool (*task)(void *shared, int number), void *shared);
/* Likewise in forked processes, for a program that has opened no device. */
void test_in_processes(int count, bool (*task)(void *shared, int number), void *shared);

#endif
