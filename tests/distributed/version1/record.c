/* Writes partials.txt: a line of hexadecimal for each of the problems. It must be built and run in
 * a checkout of release 0.1, commit d26b9e0, against that release's library and tests/support/.
 * Link it with --wrap=calloc. */
#include <stdio.h>

#include "distributed/version1/problems.h"
#include "samefold_partial.h"

/* Release 0.1 writes past the end of some partials. */
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size)
{
    return __real_calloc(1, count * size + 4096);
}

static void write_line(FILE *file, const samefold_problem *problem, int64_t begin, int64_t end)
{
    samefold_partial partial;
    assert_ok(samefold_partial_compute(
        test_context(), problem, SAMEFOLD_BLOCK(.range = (int64_t[]){begin, end}), NULL, &partial));
    for (uint64_t byte = 0; byte < partial.size; byte++)
        fprintf(file, "%02x", ((const unsigned char *)partial.bytes)[byte]);
    fprintf(file, "\n");
    samefold_partial_free(&partial);
}

static void record(void **state)
{
    (void)state;
    FILE *file = fopen("partials.txt", "w");
    assert_non_null(file);
    for (size_t i = 0; i < SF_LENGTH(old_problems); i++)
        write_line(file, make_old_problem(&old_problems[i]), BEGIN, END);
    for (size_t i = 0; i < SF_LENGTH(short_problems); i++)
        write_line(file, make_short_problem(&short_problems[i]), 0, short_problems[i].length);
    assert_int_equal(fclose(file), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(record)};
    return TEST_ON_DEVICES(tests);
}
