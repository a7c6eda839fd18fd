/* Every form of every operator, and random problems, along every route but MPI. Given cases on its
 * command line, it takes those instead. */
#include <inttypes.h>

#include "core/reader/reader.h"
#include "reference/values.h"
#include "routes/routes.h"

static void check_lines(const char *const *lines)
{
    for (; *lines; lines++)
        if (!test_check_routes(*lines, test_routes))
            print_message("skipped, since the device has no fp64: %s\n", *lines);
}

/* Results that share a problem share its kernels, which is much quicker to compile. Alone, some
 * take other schedules. */
static void every_form(void **state)
{
    (void)state;
    check_lines(test_every_form(test_effort() > 1 ? 1 : TEST_OPERATORS_AT_ONCE));
}

/* An embedding bag: neighbouring outputs look up one row of a table together. */
static void check_gathered_rows(void)
{
    enum { BAGS = 3, PICKS = 301, WIDTH = 41, ROWS = 50 };
    const samefold_array *picks =
        TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(BAGS, PICKS, WIDTH),
                   TEST_STRIDES(PICKS, 1, 0));
    const samefold_array *rows =
        TEST_RANDOM(.name = "rows", .type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ROWS, WIDTH));
    const samefold_array *values =
        TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(BAGS, PICKS, WIDTH));
    for (int64_t flat = 0; flat < (int64_t)BAGS * PICKS * WIDTH; flat++) {
        const int64_t row = flat / WIDTH * 13 % ROWS;
        test_put(picks, flat, (double)row);
        test_put(values, flat, test_get_float(rows, row * WIDTH + flat % WIDTH));
    }
    const samefold_result *sums =
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(1), .value = "rows(x, index2)",
                        .value_type = SAMEFOLD_F32,
                        .output = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(BAGS, WIDTH)));
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(picks), SAMEFOLD_TABLES(rows), SAMEFOLD_RESULTS(sums));
    const samefold_problem *expected = test_copy_outputs(problem);
    const samefold_array *folded = test_folded(sums, values, NULL);
    for (int64_t flat = 0; flat < (int64_t)BAGS * WIDTH; flat++)
        test_put(expected->results[0]->output, flat, test_get_float(folded, flat));

    assert_string_equal(test_recipe_for(problem, &test_h100, NULL)->schedule, "columns");
    TEST_SETUP(.style = TEST_GPU_STYLE);
    test_take_routes("gathered rows", problem, expected, test_routes, 0);
}

static void shortcuts(void **state)
{
    (void)state;
    check_lines((const char *[]){
        /* These have a smaller state in a plan than in a partial. */
        "norm2:f32,mean:f32,std:f32,argmax f16 2x2503 axes=1",
        /* On a CPU: rows of one patch, a doubled bundle, and swaths that overlap. */
        "sum,argmin f32 19x13 axes=1 schedule=cpu_short_rows",
        "sum f32 7001 lanes=16 schedule=cpu_long_rows",
        "sum f32 7001x21 axes=0 schedule=cpu_columns",
        /* Brackets, also for a long segment or bin, and slices of the best k. */
        "median f32 2x20011 axes=1 schedule=brackets steps=1024",
        "top,argtop f32 2x301 axes=1 k=301 mask schedule=slices lanes=64", NULL});
    check_gathered_rows();
    if (test_effort() > 1)
        check_lines((const char *[]){
            "quantile f32 3000x9 axes=0 q=0.2,0.9 schedule=guided group=16", NULL});
}

#define PICK(random, ...)                                                                          \
    ((const char *[]){__VA_ARGS__})[test_random_between(                                           \
        random, 0, SF_LENGTH(((const char *[]){__VA_ARGS__})) - 1)]

static samefold_type random_type(test_random *random)
{
    return (samefold_type)test_random_between(random, SAMEFOLD_BOOL, SAMEFOLD_C128);
}

static bool is_plain_fold(samefold_op op)
{
    return test_is_fold(op) && !test_is_exact_sum(op);
}

static bool is_ranked(samefold_op op)
{
    return !test_is_fold(op);
}

typedef bool operator_kind(samefold_op op);

static samefold_op random_operator(test_random *random, operator_kind *kind)
{
    int operators = 0;
    while (samefold_op_name(operators + 1))
        operators++;
    for (;;) {
        const samefold_op op = (samefold_op)test_random_between(random, 1, operators);
        if (!kind || kind(op))
            return op;
    }
}

static const char *random_results(test_random *random, samefold_type type, operator_kind *kind)
{
    const char *list = "";
    for (int count = test_one_in(random, 2) ? 1 : (int)test_random_between(random, 2, 3); count > 0;
         count--) {
        const samefold_op op = random_operator(random, *list ? NULL : kind);
        const bool gives_positions = !test_has_groups(op) && test_one_in(random, 2);
        samefold_type output = gives_positions ? SAMEFOLD_I64 : samefold_default_type(op, type);
        if (output == SAMEFOLD_NO_TYPE || test_one_in(random, 3))
            output = random_type(random);
        /* Into an integer, it would be an ordinary sum. */
        if (test_is_exact_sum(op) && !*list && ref_kind_of(output) != REF_COMPLEX)
            output = test_one_in(random, 2) ? SAMEFOLD_F32 : SAMEFOLD_F64;
        list = test_format("%s%s%s%s:%s", list, *list ? "," : "", gives_positions ? "arg" : "",
                           samefold_op_name(op), samefold_type_name(output));
    }
    return list;
}

/* The operators, types and features of a family of problems. They may be invalid together. */
typedef struct family {
    const char *head, *tail;
    test_random layout;
} family;

static family random_family(test_random *random, operator_kind *kind)
{
    const samefold_type type = random_type(random);
    const bool is_complex = ref_kind_of(type) == REF_COMPLEX;
    family drawn = {
        .head = test_format("%s %s", random_results(random, type, kind), samefold_type_name(type)),
        .tail = test_format("order=%s", PICK(random, "row", "row", "column", "memory"))};
    const struct {
        const char *word;
        int odds;
    } features[] = {
        {"mask", 3},
        {"skip-nan", 3},
        {"accumulate", 3},
        {"scatter", 3},
        {"ddof=1", 4},
        {"wide", 8},
        {"where=index0%3!=1", 5},
        {is_complex ? "" : "value=x/2+index0%5", 5},
        {is_complex ? "" : "finish=result/2", 5},
    };
    for (size_t i = 0; i < SF_LENGTH(features); i++)
        if (test_one_in(random, features[i].odds))
            drawn.tail = test_format("%s %s", drawn.tail, features[i].word);
    drawn.tail = test_format("%s q=%s", drawn.tail, PICK(random, "0.3", "0,0.5,0.9"));
    drawn.tail = test_format("%s method=%s", drawn.tail,
                             PICK(random, "linear", "lower", "higher", "nearest", "midpoint"));
    drawn.layout.state = test_random_bits(random);
    return drawn;
}

/* A family's members differ in their extents, data, masks and cuts, but share most kernels. */
static const char *random_member(family drawn, test_random *random, int64_t most_elements)
{
    const char *layout =
        test_random_layout(&drawn.layout, test_random_between(random, 1, most_elements));
    const char *data = test_data_names[test_random_between(random, 0, TEST_DATA_KINDS - 1)];
    const char *line = test_format("%s %s %s data=%s seed=%" PRId64, drawn.head, layout, drawn.tail,
                                   data, test_random_between(random, 0, 9999));
    const test_case *parsed = test_parse_case(line);
    const int64_t length = sf_element_count(parsed->shape, parsed->rank, parsed->axes);
    return test_format("%s k=%" PRId64, line, test_random_between(random, 1, length));
}

/* Complex numbers have no `/`, and a checked value may be a data error. */
static bool is_valid(const char *line)
{
    static sf_problem problem;
    const test_case *parsed = test_parse_case(line);
    for (int i = 0; i < parsed->result_count; i++)
        if (parsed->finish && ref_kind_of(parsed->output_types[i]) != REF_REAL)
            return false;
    return sf_problem_read(&problem, test_case_outline(parsed)) == SAMEFOLD_OK &&
           !sf_checks_values(&problem);
}

static void random_problems(void **state)
{
    (void)state;
    enum { SMALL = 3000, LARGE = 300000 };
    /* Each kind has schedules of its own, so families take turns to lead with each. Those whose
     * extents compile more kernels have fewer members. */
    static const struct {
        operator_kind *leader;
        int members;
    } kinds[] = {{is_plain_fold, 12}, {is_ranked, 6}, {test_is_exact_sum, 2}};
    test_random random = test_random_stream(0);
    int families = 0, problems = 0;
    while (families <= test_effort() * (int)SF_LENGTH(kinds)) {
        const size_t mark = test_mark();
        const size_t kind = (size_t)families % SF_LENGTH(kinds);
        const family drawn = random_family(&random, kinds[kind].leader);
        const int before = problems;
        for (int i = 0; i < kinds[kind].members * test_effort(); i++) {
            const char *line = random_member(drawn, &random, i == 0 ? LARGE : SMALL);
            problems += is_valid(line) && test_check_routes(line, test_routes);
        }
        if (problems > before)
            print_message("family %d, %s %s: %d passed\n", ++families, drawn.head, drawn.tail,
                          problems - before);
        test_release_to(mark);
    }
    print_message("%d random problems, of %d families, passed on every route\n", problems,
                  families);
}

static const char *const *given_lines;

static void given_cases(void **state)
{
    (void)state;
    check_lines(given_lines);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest given[] = {cmocka_unit_test(given_cases)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortcuts),
        cmocka_unit_test(every_form),
        cmocka_unit_test(random_problems),
    };
    given_lines = (const char *const *)argv + 1;
    return argc > 1 ? TEST_ON_DEVICES(given) : TEST_ON_DEVICES(tests);
}
