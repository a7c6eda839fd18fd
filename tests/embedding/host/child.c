#include "child.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 300 };

bool test_complain(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: not true: %s\nThe last message was: %s\n", file, line, condition,
            samefold_error_message());
    return false;
}

bool test_failed_with(samefold_status status, samefold_status expected, const char *words)
{
    return status == expected && strstr(samefold_error_message(), words);
}

bool test_in_child(bool (*check)(const char *device), const char *device)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        /* cmocka's handlers would carry on with the next test, in this process. */
        signal(SIGFPE, SIG_DFL);
        signal(SIGSEGV, SIG_DFL);
        alarm(PATIENCE_SECONDS);
        _exit(check(device) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    if (child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status))
        fprintf(stderr, "the child was ended by signal %d\n", WTERMSIG(status));
    return status == 0;
}

static bool is_present(const char *device)
{
    samefold_context *context;
    return samefold_context_create(TEST_OPTIONS(.device = device), &context) == SAMEFOLD_OK;
}

void test_on_fresh_drivers(bool (*check)(const char *device))
{
    const char *const devices[] = {"cuda", "opencl:gpu", "opencl:cpu"};
    const char *chosen = getenv("SAMEFOLD_BACKEND");
    int count = 0;
    for (size_t i = 0; i < (chosen ? 1 : SF_LENGTH(devices)); i++) {
        const char *device = chosen ? chosen : devices[i];
        if (!test_in_child(is_present, device))
            continue;
        count++;
        if (!test_in_child(check, device))
            test_fail("it failed on %s", device);
    }
    assert_true(count > 0);
}

samefold_status test_sum_ones(samefold_context *context, const char *value, float *total)
{
    float ones[] = {1, 1, 1, 1};
    const samefold_array *x = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(4), .data = ones);
    const samefold_result *sum =
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = 1, .value = value,
                        .output = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = total));
    return samefold_compute(context, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(sum)),
                            NULL);
}
