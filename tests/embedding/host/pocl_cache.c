/* PoCL's cache folder cannot be made, or goes, or fills up. The program is linked so that the
 * library's posix_fallocate() comes here. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "child.h"

static bool disk_is_full;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
int __real_posix_fallocate64(int file, off_t offset, off_t size);
int __wrap_posix_fallocate64(int file, off_t offset, off_t size);

int __wrap_posix_fallocate64(int file, off_t offset, off_t size)
{
    return disk_is_full ? ENOSPC : __real_posix_fallocate64(file, offset, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static samefold_context *context;

static samefold_status open_device(const char *device)
{
    return samefold_context_create(TEST_OPTIONS(.device = device), &context);
}

static bool is_pocl(const char *device)
{
    return open_device(device) == SAMEFOLD_OK && context->description.own_cache;
}

/* Gives PoCL a home folder of its own, and no other place for its cache. */
static const char *move_home(void)
{
    if (!test_in_child(is_pocl, "opencl:cpu"))
        test_skip("the CPU's driver is not PoCL");
    const char *home = test_folder();
    test_set_variable("HOME", home);
    test_set_variable("XDG_CACHE_HOME", NULL);
    test_set_variable("POCL_CACHE_DIR", NULL);
    return home;
}

static bool opening_names_the_cure(const char *device)
{
    REQUIRE(test_failed_with(open_device(device), SAMEFOLD_ERROR_NO_DEVICE, "POCL_CACHE_DIR"));
    REQUIRE(strstr(samefold_error_message(), "/pocl/kcache"));
    return true;
}

/* A file in the folder's place stops even the superuser. */
static void a_cache_that_cannot_be_made_is_named(void **state)
{
    (void)state;
    const char *home = move_home();
    test_write_file(test_format("%s/.cache", home), "");
    assert_true(test_in_child(opening_names_the_cure, "opencl:cpu"));
    test_set_variable("XDG_CACHE_HOME", test_format("%s/.cache/other", home));
    assert_true(test_in_child(opening_names_the_cure, "opencl:cpu"));
}

static bool compiling_names_the_cure(void)
{
    float total;
    return test_failed_with(test_sum_ones(context, "x", &total), SAMEFOLD_ERROR_DEVICE,
                            "POCL_CACHE_DIR");
}

static bool fails_until_there_is_room(const char *device)
{
    REQUIRE(!open_device(device));
    disk_is_full = true;
    REQUIRE(compiling_names_the_cure() && strstr(samefold_error_message(), "No space"));
    disk_is_full = false;

    struct rlimit usual;
    REQUIRE(!getrlimit(RLIMIT_FSIZE, &usual));
    REQUIRE(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max}));
    const bool named = compiling_names_the_cure();
    REQUIRE(!setrlimit(RLIMIT_FSIZE, &usual) && named);

    const char *cache = test_format("%s/.cache", getenv("HOME"));
    const char *elsewhere = test_format("%s.away", cache);
    REQUIRE(!rename(cache, elsewhere) && compiling_names_the_cure() && !rename(elsewhere, cache));

    float total = 0;
    REQUIRE(!test_sum_ones(context, "x", &total) && total == 4);
    return true;
}

static void a_cache_that_cannot_be_written_is_named_and_the_context_lives(void **state)
{
    (void)state;
    move_home();
    assert_true(test_in_child(fails_until_there_is_room, "opencl:cpu"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cache_that_cannot_be_made_is_named),
        cmocka_unit_test(a_cache_that_cannot_be_written_is_named_and_the_context_lives),
    };
    return TEST_ON_HOST(tests);
}
