/* Checks the cases on its command line. language/case.h has their form. */
#include <stdio.h>

#include "support/cases.h"

static const char *const *lines;
static size_t line_count;

static void given_cases(void **state)
{
    (void)state;
    test_check_cases(lines, line_count);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fprintf(stderr, "usage: %s 'sum f32 1000x3 axes=0'...\n", argv[0]);
        return 2;
    }
    lines = (const char *const *)argv + 1;
    line_count = (size_t)argc - 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(given_cases)};
    return TEST_ON_DEVICES(tests);
}
