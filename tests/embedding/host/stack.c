/* Text within the limit gives a result or a refusal, even to a thread with a small stack. */
#include <string.h>

#include "child.h"
#include "core/host/task.h"

static samefold_context *context;
static char text[SAMEFOLD_MAX_TEXT + 1];

/* Sums x, with `count` copies of one string before it and of another after it. */
static samefold_status sum_nested(int count, const char *before, const char *after, float *total)
{
    char *end = text;
    for (int i = 0; i < count; i++)
        end = stpcpy(end, before);
    end = stpcpy(end, "x");
    for (int i = 0; i < count; i++)
        end = stpcpy(end, after);
    return test_sum_ones(context, text, total);
}

static bool survives_each_text(void)
{
    float total = 0;
    REQUIRE(test_failed_with(sum_nested(32000, "x+", "", &total), SAMEFOLD_ERROR_UNSUPPORTED,
                             "value has a statement of more than 10000 operators"));
    REQUIRE(sum_nested(65000, "!", "", &total) == SAMEFOLD_ERROR_UNSUPPORTED);
    REQUIRE(sum_nested(6000, "fmin(x,-~", ")", &total) == SAMEFOLD_ERROR_UNSUPPORTED);
    REQUIRE(!sum_nested(2000, "/*------*/", "", &total) && total == 4);

    REQUIRE(!sum_nested(4000, "1+", "", &total) && total == 4 * 4001);
    REQUIRE(!sum_nested(4000, "(f32)", "", &total) && total == 4);
    /* Clang allows 256 levels of brackets, and NVRTC any number. */
    total = 0;
    const samefold_status status = sum_nested(32000, "(", ")", &total);
    REQUIRE(status == SAMEFOLD_OK ? total == 4 : status == SAMEFOLD_ERROR_EXPRESSION);
    return true;
}

static samefold_status try_each_text(void *unused)
{
    (void)unused;
    return survives_each_text() ? SAMEFOLD_OK : SAMEFOLD_ERROR_DEVICE;
}

/* The context opens on this thread, since LLVM replaces the signal stack of the one that starts it,
 * and AddressSanitizer fails as such a thread ends. */
static bool survives_on_a_small_stack(const char *device)
{
    REQUIRE(!samefold_context_create(TEST_OPTIONS(.device = device), &context));
    sf_task task = {.run = try_each_text, .stack_size = 512 << 10};
    return sf_task_start(&task) && sf_task_finish(&task) == SAMEFOLD_OK;
}

static void long_and_deep_text_overflows_no_stack(void **state)
{
    (void)state;
    test_on_fresh_drivers(survives_on_a_small_stack);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(long_and_deep_text_overflows_no_stack)};
    return TEST_ON_HOST(tests);
}
