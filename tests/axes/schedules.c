/* Each schedule with one operator at a time, which is how the tuned paths are reached. */
#include "support/cases.h"

/* Odd extents leave every line misaligned and every tile ragged. */
static const char *const schedules[] = {
    "5x517 axes=1 schedule=general",     "5x517 axes=1 schedule=rows",
    "5x517 axes=1 schedule=cpu_rows",    "517x3 axes=0 schedule=channels",
    "69x37 axes=0 schedule=cpu_columns", "69x37 axes=0 schedule=columns",
};

static samefold_op next_operator_of(samefold_type type, samefold_op op)
{
    do
        op = samefold_op_name(op + 1) ? op + 1 : SAMEFOLD_SUM;
    while (samefold_default_type(op, type) == SAMEFOLD_NO_TYPE);
    return op;
}

/* The first turn takes the pairs of type and schedule that axes/types.c leaves. */
static void every_type_at_every_offset(void **state)
{
    (void)state;
    samefold_op op = SAMEFOLD_NO_OP;
    for (int turn = 0; turn < test_effort(); turn++) {
        for (samefold_type type = 1; samefold_type_name(type); type++) {
            for (int half = 0; half < 2; half++) {
                op = next_operator_of(type, op);
                const char *schedule =
                    schedules[(type + 1 + turn + 3 * half) % SF_LENGTH(schedules)];
                for (int offset = 0; offset < 16; offset++)
                    test_check_case("%s %s %s offset=%d seed=%d data=%s", samefold_op_name(op),
                                    samefold_type_name(type), schedule, offset, offset,
                                    test_data_names[offset % TEST_DATA_KINDS]);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_type_at_every_offset)};
    return TEST_ON_DEVICES(tests);
}
