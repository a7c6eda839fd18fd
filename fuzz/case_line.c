/* Any text is either refused with a message, or is a case within its bounds whose task is the same
 * problem with no setup. */
#include <string.h>

#include "fuzz.h"
#include "language/case.h"

static void check(const char *line, test_reader reader)
{
    test_case parsed, task;
    sf_set_message("%s", "");
    if (test_case_parse(&parsed, line, reader) != SAMEFOLD_OK) {
        REQUIRE(*samefold_error_message());
        return;
    }
    REQUIRE(parsed.result_count > 0 && parsed.result_count <= SAMEFOLD_MAX_RESULTS);
    REQUIRE(parsed.input_count <= TEST_MAX_INPUTS && parsed.rank <= SAMEFOLD_MAX_RANK);
    REQUIRE(parsed.axes == SAMEFOLD_ALL_AXES || parsed.axes >> parsed.rank == 0);

    REQUIRE(test_case_parse(&task, parsed.task, reader) == SAMEFOLD_OK);
    REQUIRE(strcmp(task.task, parsed.task) == 0);
    REQUIRE(task.axes == parsed.axes && task.flags == parsed.flags && task.bins == parsed.bins);
    REQUIRE(memcmp(task.shape, parsed.shape, sizeof task.shape) == 0);
    REQUIRE(!task.setup.style && !task.setup.overrides.schedule && !task.name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *line = strndup((const char *)data, size);
    REQUIRE(line);
    check(line, TEST_FOR_TESTS);
    check(line, TEST_FOR_BENCHMARKS);
    free(line);
    return 0;
}
