/* Any bytes are either refused with a message, or give cases that have every field. */
#include "cli/jobs/case_list.h"

#include <string.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    failure_set_message("%s", "");
    case_list list = {0};
    if (case_list_parse(&list, size ? (const char *)data : "", size) == DONE)
        REQUIRE(list.count > 0);
    else
        REQUIRE(*failure_message());
    for (size_t i = 0; i < list.count; i++) {
        REQUIRE(list.cases[i].line > (i ? list.cases[i - 1].line : 0));
        for (int field = 0; field < CASE_FIELD_COUNT; field++) {
            const char *text = list.cases[i].fields[field];
            REQUIRE(!strpbrk(text, "\t\r\n") && (text[0] || field == CASE_NAME));
        }
    }
    case_list_close(&list);
    return 0;
}
