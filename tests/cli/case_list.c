/* The table of bench --cases, as editors and spreadsheets save it. */
#include <string.h>

#include "cli/jobs/case_list.h"
#include "support/runner.h"

#define MARK "\xef\xbb\xbf"
#define HEADING "name\top\tdtype\tshape\taxes"
#define CASE "rows\tsum\tf32\t40,6\t0,1"

static void close_list(void *list)
{
    case_list_close(list);
}

static outcome parse(const char *text, size_t size, case_list **list)
{
    *list = test_allocate(sizeof **list);
    **list = (case_list){0};
    test_defer(close_list, *list);
    return case_list_parse(*list, text, size);
}

static const listed_case *parse_one(const char *text)
{
    case_list *list;
    if (parse(text, strlen(text), &list) != DONE)
        test_fail("%s", failure_message());
    assert_int_equal(list->count, 1);
    return list->cases;
}

static void every_way_of_saving_gives_the_same_case(void **state)
{
    (void)state;
    static const char *const texts[] = {
        CASE,
        HEADING "\n" CASE "\n",
        MARK CASE,
        MARK HEADING "\r\n" CASE "\r\n",
        MARK "# A comment.\r" HEADING "\r" CASE "\r",
        HEADING "\n" MARK HEADING "\n" CASE,
        "Name\tOP\tDType\tShape\tAXES\n" CASE,
        " name \t op\tdtype \tshape\taxes \n rows \t sum \t f32\t40,6 \t 0,1 \n  \n",
        "axes\tshape\tname\tdtype\top\n0,1\t40,6\trows\tf32\tsum",
        "\tname\tnote\top\tdtype\tshape\taxes\twho\n7\trows\tname\tsum\tf32\t40,6\t0,1",
        "\"# Commas, quoted.\"\t\t\n" HEADING "\t\n\t\t\nrows\tsum\tf32\t\"40,6\"\t\"0,1\"\t\t\n",
    };
    static const char *const expected[] = {"rows", "sum", "f32", "40,6", "0,1"};
    for (size_t i = 0; i < LENGTH(texts); i++) {
        test_describe("%s", texts[i]);
        const listed_case *found = parse_one(texts[i]);
        for (int field = 0; field < CASE_FIELD_COUNT; field++)
            assert_string_equal(found->fields[field], expected[field]);
    }
}

static void names_are_free(void **state)
{
    (void)state;
    const char *const names[][2] = {
        {"", ""},
        {"name", "name"},
        {"by \"column\"", "by \"column\""},
        {"\"by \"\"column\"\"\"", "by \"column\""},
        {test_format("%05000d", 1), test_format("%05000d", 1)},
    };
    for (size_t i = 0; i < LENGTH(names); i++) {
        const listed_case *found = parse_one(test_format("%s\tsum\tf32\t4\t0", names[i][0]));
        assert_string_equal(found->fields[CASE_NAME], names[i][1]);
    }
}

static void assert_refusal(const char *text, size_t size, const char *words)
{
    case_list *list;
    assert_int_equal(parse(text, size, &list), REFUSED);
    if (!strstr(failure_message(), words))
        test_fail("'%s' lacks '%s'", failure_message(), words);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"", "no case"},
        {HEADING "\n", "no case"},
        {HEADING "\r\n\r\nrows\tsum\tf32\t4\t\r\n", "line 3: the 'axes' cell is empty"},
        {"rows\tsum\tf32\t4\t  ", "'axes' cell is empty"},
        {"rows\tsum\tf32\t4\t\"\"", "'axes' cell is empty"},
        {"rows\t\tf32\t4\t0", "'op' cell is empty"},
        {"rows\tsum\tf32\t4", "has no 'axes'"},
        {"name\top\ttype\tshape\taxes\n" CASE, "line 1: the heading lacks the column 'dtype'"},
        {HEADING "\tOp\n" CASE, "'op' twice"},
        {HEADING "\nrows\tsum\tf32\t4,4\t0\t1", "has 6 cells, but the table has 5 columns"},
        {"name,op,dtype,shape,axes\n", "not by commas"},
    };
    for (size_t i = 0; i < LENGTH(mistakes); i++)
        assert_refusal(mistakes[i][0], strlen(mistakes[i][0]), mistakes[i][1]);
    assert_refusal("\xff\xfen\0a\0", 6, "UTF-16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_case),
        cmocka_unit_test(names_are_free),
        cmocka_unit_test(mistakes_are_named),
    };
    return TEST_ON_HOST(tests);
}
