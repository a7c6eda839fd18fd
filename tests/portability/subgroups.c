/* The code that exchanges registers between lanes, on any device. One with no sub-groups of its own
 * emulates them through local memory. */
#include "core/runtime/context.h"
#include "portability/samples.h"

/* `mark` is a definition that only a kernel on the path under test has. */
static void check(const char *line, int size, const char *mark)
{
    const char *full = test_format("%s style=gpu units=64 subgroup=%d", line, size);
    const test_case *parsed = test_parse_case(full);
    test_apply(&parsed->setup);
    const sf_recipe *recipe = test_recipe(test_case_outline(parsed));
    const char *definition = test_format("%s %d", mark, test_context()->capabilities.subgroup_size);
    bool found = false;
    for (int i = 0; i < recipe->pass_count; i++)
        found |= test_defines(&recipe->passes[i], definition);
    assert_true(found);
    if (test_context()->description.capabilities.subgroup_choices & size)
        assert_false(test_context()->capabilities.emulates_subgroups);
    test_check_case("%s", full);
}

static void teams_fold_their_slots(void **state)
{
    (void)state;
    check("sum f32 4099 group=64 height=4", 32, "SF_TEAM_SIZE");
    check("argmax,var f32 3x1024 axes=1 mask group=128 height=4", 64, "SF_TEAM_SIZE");
    check("sum f64 5x128 axes=1 group=32 height=2", 16, "SF_TEAM_SIZE");
}

static void selections_count_across_lanes(void **state)
{
    (void)state;
    check("select u8 3001 mask schedule=rows group=64 height=4", 32, "SF_SUBGROUP_SIZE");
}

static void the_sort_ranks_equal_digits(void **state)
{
    (void)state;
    check("sum f32 701 bins=200 spread=skewed schedule=sort group=64 width=2", 32,
          "SF_SUBGROUP_SIZE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(teams_fold_their_slots),
        cmocka_unit_test(selections_count_across_lanes),
        cmocka_unit_test(the_sort_ranks_equal_digits),
    };
    return TEST_ON_DEVICES(tests);
}
