/* The caller's expressions, through everything that reads them before the compiler does. */
#include <stdlib.h>
#include <string.h>

#include "core/problem/names.h"
#include "core/reader/reader.h"
#include "core/source/readings.h"
#include "fuzz.h"

static size_t count_of(const char *text, char character)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == character;
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    const samefold_array *x = SAMEFOLD_ARRAY(.type = SAMEFOLD_U32, SAMEFOLD_SHAPE(3));
    const samefold_array *t = SAMEFOLD_ARRAY(.type = SAMEFOLD_I8, .name = "t");
    const samefold_result *result =
        SAMEFOLD_RESULT(.op = SAMEFOLD_MEAN, .axes = SAMEFOLD_ALL_AXES, .value = text,
                        .output = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32));
    static sf_problem problem;
    if (sf_problem_read(&problem, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_SCALARS(t),
                                                   SAMEFOLD_RESULTS(result), .source = text)) ==
        SAMEFOLD_OK) {
        sf_check_texts(&problem, sf_check_comments);
        sf_check_texts(&problem, sf_check_brackets);
        sf_text safe = {0};
        sf_add_value_text(&safe, &problem, 0);
        REQUIRE(count_of(safe.data, '\n') == count_of(text, '\n'));
        REQUIRE(count_of(safe.data, '(') - count_of(text, '(') ==
                count_of(safe.data, ')') - count_of(text, ')'));
        sf_text_free(&safe);
    }
    free(text);
    return 0;
}
