/* The kernel cache on disk: whatever happens to it, a read gives the right bytes or a miss. */
#include "core/device/disk_cache.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/fixtures.h"

enum { BINARY_SIZE = 40000, FILE_SIZE = BINARY_SIZE + sizeof(sf_digest) };

static sf_digest key_of(int number)
{
    return sf_digest_add((sf_digest){0}, &number, sizeof number);
}

static void fill(char *bytes, int number)
{
    for (int i = 0; i < BINARY_SIZE; i++)
        bytes[i] = (char)(i % 251 + number);
}

static void store_within(const char *folder, int number, int64_t limit)
{
    char bytes[BINARY_SIZE];
    fill(bytes, number);
    sf_disk_cache_write(folder, key_of(number), &(sf_text){.data = bytes, .length = sizeof bytes},
                        limit);
}

static void store(const char *folder, int number)
{
    store_within(folder, number, SF_DISK_CACHE_LIMIT);
}

typedef enum outcome { MISS, HIT, WRONG } outcome;

static outcome look_up(const char *folder, int number)
{
    char expected[BINARY_SIZE];
    fill(expected, number);
    sf_text binary = {0};
    if (!sf_disk_cache_read(folder, key_of(number), &binary))
        return binary.data ? WRONG : MISS;
    const bool right =
        binary.length == sizeof expected && memcmp(binary.data, expected, sizeof expected) == 0;
    sf_text_free(&binary);
    return right ? HIT : WRONG;
}

static const char *only_file(const char *folder)
{
    const char *const *files;
    assert_int_equal(test_list_folder(folder, &files), 1);
    return files[0];
}

static int permissions(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return (int)(status.st_mode & 0777);
}

static void check_location(const char *option, bool by_default, const char *expected)
{
    sf_text found = {0};
    sf_disk_cache_locate(option, by_default, &found);
    assert_string_equal(found.data, expected);
    sf_text_free(&found);
}

static void the_option_beats_each_variable_in_turn(void **state)
{
    (void)state;
    test_set_variable("SAMEFOLD_CACHE_DIR", "/own");
    test_set_variable("XDG_CACHE_HOME", "/xdg");
    test_set_variable("HOME", "/home/me");
    check_location("/given", true, "/given");
    check_location("", true, "");
    check_location(NULL, true, "/own");
    check_location(NULL, false, "/own");
    test_set_variable("SAMEFOLD_CACHE_DIR", NULL);
    check_location(NULL, true, "/xdg/samefold");
    check_location(NULL, false, "");
    test_set_variable("XDG_CACHE_HOME", "relative");
    check_location(NULL, true, "/home/me/.cache/samefold");
    test_set_variable("HOME", NULL);
    check_location(NULL, true, "");
}

static void files_and_new_folders_are_private(void **state)
{
    (void)state;
    const char *folder = test_format("%s/new/nested", test_folder());
    assert_int_equal(look_up(folder, 1), MISS);
    store(folder, 1);
    assert_int_equal(look_up(folder, 1), HIT);
    assert_int_equal(look_up(folder, 2), MISS);
    assert_int_equal(permissions(folder), 0700);
    assert_int_equal(permissions(only_file(folder)), 0600);

    assert_int_equal(chmod(only_file(folder), 0666), 0);
    assert_int_equal(look_up(folder, 1), MISS);
}

static void a_file_cut_short_or_changed_is_a_miss(void **state)
{
    (void)state;
    const char *folder = test_folder();
    static const off_t places[] = {0, 7, sizeof(sf_digest), 20000, FILE_SIZE - 1, FILE_SIZE + 1};
    for (size_t i = 0; i < SF_LENGTH(places); i++) {
        store(folder, 1);
        assert_int_equal(truncate(only_file(folder), places[i]), 0);
        assert_int_equal(look_up(folder, 1), MISS);

        store(folder, 1);
        assert_int_equal(look_up(folder, 1), HIT);
        const int file = open(only_file(folder), O_WRONLY);
        assert_int_equal(pwrite(file, "junk", 4, places[i]), 4);
        close(file);
        assert_int_equal(look_up(folder, 1), MISS);
    }
}

static void another_keys_file_or_a_pipe_is_a_miss(void **state)
{
    (void)state;
    const char *folder = test_folder();
    const char *other = test_folder();
    store(folder, 1);
    store(other, 2);
    const char *path = only_file(folder);
    assert_int_equal(rename(only_file(other), path), 0);
    assert_int_equal(look_up(folder, 1), MISS);

    assert_int_equal(unlink(path), 0);
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_int_equal(look_up(folder, 1), MISS);
}

static void the_least_recently_used_go_and_other_files_stay(void **state)
{
    (void)state;
    const char *folder = test_folder();
    const char *bystander = test_format("%s/notes.kernel", folder);
    test_write_file(bystander, "not the cache's");
    for (int number = 0; number < 3; number++)
        store(folder, number);
    const char *const *files;
    test_list_folder(folder, &files);
    for (const struct timespec long_ago[2] = {{1, 0}, {1, 0}}; *files; files++)
        assert_int_equal(utimensat(AT_FDCWD, *files, long_ago, 0), 0);
    assert_int_equal(look_up(folder, 0), HIT);

    store_within(folder, 3, 2 * FILE_SIZE);
    static const outcome expected[] = {HIT, MISS, MISS, HIT};
    for (int number = 0; number < 4; number++)
        assert_int_equal(look_up(folder, number), expected[number]);
    assert_int_equal(access(bystander, F_OK), 0);
}

static bool store_on_a_full_disk(void *folder, int number)
{
    if (setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_SIZE / 2, FILE_SIZE / 2}) != 0)
        return false;
    store(folder, number);
    return look_up(folder, number) == MISS;
}

static void a_full_disk_leaves_nothing_behind(void **state)
{
    (void)state;
    const char *folder = test_folder();
    test_in_processes(1, store_on_a_full_disk, (void *)folder);
    assert_int_equal(test_list_folder(folder, NULL), 0);
}

/* Root may write anywhere, so it first becomes a user that owns nothing. */
static bool store_without_permission(void *folder, int number)
{
    enum { NOBODY = 65534 };
    if (geteuid() == 0 && setuid(NOBODY) != 0)
        return false;
    store(folder, number);
    return look_up(folder, number) == MISS;
}

static void a_read_only_or_impossible_folder_only_misses(void **state)
{
    (void)state;
    const char *folder = test_folder();
    assert_int_equal(chmod(folder, 0555), 0);
    test_in_processes(1, store_without_permission, (void *)folder);
    assert_int_equal(test_list_folder(folder, NULL), 0);

    const char *file = test_format("%s/file", test_folder());
    test_write_file(file, "in the way");
    const char *beneath = test_format("%s/cache", file);
    store(beneath, 1);
    assert_int_equal(look_up(beneath, 1), MISS);
}

enum { PROCESSES = 8, SHARED_KEYS = 4, ROUNDS = 100 };

/* Once a key is stored, no other process's write of it may show even a gap. */
static bool rewrite_and_read(void *folder, int number)
{
    for (int round = 0; round < ROUNDS; round++) {
        const int key = (number + round) % SHARED_KEYS;
        store(folder, key);
        if (look_up(folder, key) != HIT)
            return false;
    }
    return true;
}

static bool evict_and_read(void *folder, int number)
{
    for (int round = 0; round < ROUNDS; round++) {
        store_within(folder, number + round, SHARED_KEYS * FILE_SIZE);
        if (look_up(folder, round) == WRONG)
            return false;
    }
    return true;
}

static void many_processes_share_one_folder(void **state)
{
    (void)state;
    const char *folder = test_format("%s/cache", test_folder());
    test_in_processes(PROCESSES, rewrite_and_read, (void *)folder);
    assert_int_equal(test_list_folder(folder, NULL), SHARED_KEYS);
    test_in_processes(PROCESSES, evict_and_read, (void *)folder);
    assert_in_range(test_list_folder(folder, NULL), 1, SHARED_KEYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_option_beats_each_variable_in_turn),
        cmocka_unit_test(files_and_new_folders_are_private),
        cmocka_unit_test(a_file_cut_short_or_changed_is_a_miss),
        cmocka_unit_test(another_keys_file_or_a_pipe_is_a_miss),
        cmocka_unit_test(the_least_recently_used_go_and_other_files_stay),
        cmocka_unit_test(a_full_disk_leaves_nothing_behind),
        cmocka_unit_test(a_read_only_or_impossible_folder_only_misses),
        cmocka_unit_test(many_processes_share_one_folder),
    };
    return TEST_ON_HOST(tests);
}
