/* An H100's plans for segments and keys, made with no device. */
#include "support/cases.h"

static const sf_recipe *recipe_of(const char *line)
{
    return test_recipe_for(test_case_outline(test_parse_case(line)), &test_h100, NULL);
}

static const char *last_schedule(const char *line)
{
    const sf_recipe *recipe = recipe_of(line);
    return recipe->passes[recipe->pass_count - 1].schedule;
}

static void only_exact_operators_use_atomics(void **state)
{
    (void)state;
    static const char *const exact[] = {"count f64", "sum i64", "mean u8", "min,max f32",
                                        "any,all c64"};
    static const char *const ordered[] = {"sum f32",  "sum:f32 i32", "mean f16",   "var u8",
                                          "prod i32", "argmax u8",   "max,sum f32"};
    for (size_t i = 0; i < SF_LENGTH(exact); i++)
        assert_true(
            test_uses_schedule(recipe_of(test_format("%s 99999 bins=9", exact[i])), "atomics"));
    for (size_t i = 0; i < SF_LENGTH(ordered); i++)
        assert_true(
            test_uses_schedule(recipe_of(test_format("%s 99999 bins=9", ordered[i])), "sort"));
}

static void scratch_by_key_is_at_most_three_times_the_input(void **state)
{
    (void)state;
    enum { COUNT = 1 << 24, BYTES_PER_BIN = 8 };
    static const char *const operators[] = {"sum", "var", "argmax"};
    static const samefold_type values[] = {SAMEFOLD_U8, SAMEFOLD_F16, SAMEFOLD_F32, SAMEFOLD_F64};
    static const struct {
        samefold_type type;
        int bins;
    } keys[] = {{SAMEFOLD_U8, 256},
                {SAMEFOLD_U16, 65536},
                {SAMEFOLD_I32, 1 << 20},
                {SAMEFOLD_I64, 1 << 25}};
    for (size_t i = 0; i < SF_LENGTH(operators) * SF_LENGTH(values) * SF_LENGTH(keys); i++) {
        const samefold_type value = values[i / SF_LENGTH(keys) % SF_LENGTH(values)];
        const samefold_type key = keys[i % SF_LENGTH(keys)].type;
        const int bins = keys[i % SF_LENGTH(keys)].bins;
        const sf_recipe *recipe = recipe_of(test_format(
            "%s %s %d bins=%d key-type=%s", operators[i / SF_LENGTH(keys) / SF_LENGTH(values)],
            samefold_type_name(value), COUNT, bins, samefold_type_name(key)));
        const size_t input = COUNT * (samefold_type_size(value) + samefold_type_size(key));
        assert_in_range(recipe->scratch_size, 1, 3 * input + (size_t)bins * BYTES_PER_BIN);
    }
}

static void scratch_by_segment_is_a_small_part_of_the_input(void **state)
{
    (void)state;
    assert_in_range(recipe_of("sum f32 134217728 segments=4194304")->scratch_size, 1, 1 << 20);
    assert_in_range(recipe_of("sum f32 1048576x128 axes=0 segments=65536")->scratch_size, 1,
                    8 << 20);
}

static void only_many_wide_rows_are_folded_in_strips(void **state)
{
    (void)state;
    static const char *const wide[] = {"sum f32 32768x4096 axes=0 bins=50257",
                                       "mean f32 3653x65536 axes=0 bins=12 skip-nan",
                                       "sum f32 2^22x64 axes=0 segments=2^18"};
    static const char *const others[] = {"sum f32 2^24x3 axes=0 bins=2^20",
                                         "sum f32 4096x32768 axes=1 segments=100",
                                         "sum f32 1000x64 axes=0 segments=10"};
    for (size_t i = 0; i < SF_LENGTH(wide); i++)
        assert_string_equal(last_schedule(wide[i]), "strips");
    for (size_t i = 0; i < SF_LENGTH(others); i++)
        assert_string_equal(last_schedule(others[i]), "segments");
}

static void a_few_short_segments_take_one_launch(void **state)
{
    (void)state;
    const sf_recipe *recipe = recipe_of("sum f32 1000 segments=100");
    assert_int_equal(recipe->pass_count, 1);
    assert_int_equal(recipe->scratch_size, 0);
}

static void indices_widen_before_slots_could_overflow(void **state)
{
    (void)state;
    const sf_recipe *recipe = recipe_of("sum f32 2000000000 segments=2000000000");
    for (int i = 0; i < recipe->pass_count; i++)
        assert_true(test_defines(&recipe->passes[i], "SF_INDEX_BITS 64"));
}

static void a_histogram_reads_its_input_once_and_stores_no_keys(void **state)
{
    (void)state;
    const sf_recipe *counts = recipe_of("count f32 2^28 bins=256 edges=range key-type=f64");
    assert_in_range(counts->scratch_size, 1, 4 << 10);
    assert_true(test_defines(&counts->passes[2], "SF_COMPARED_TYPE f32"));
    assert_in_range(recipe_of("exact_sum f32 2^28 bins=256 edges=even")->scratch_size, 1, 1 << 20);
}

static void keys_are_listed_for_each_output_only_if_they_vary(void **state)
{
    (void)state;
    enum { ELEMENTS = 1200 * 65536 };
    const char *line = "mean f32 1200x65536 axes=0 bins=12 computed=";
    assert_in_range(recipe_of(test_format("%sshared", line))->scratch_size, 1, ELEMENTS / 2);
    assert_true(recipe_of(test_format("%seach", line))->scratch_size > ELEMENTS);
}

static void a_scan_by_segment_has_little_scratch(void **state)
{
    (void)state;
    const sf_recipe *list = recipe_of("sum f32 2^27 scan segments=2^22");
    assert_true(test_uses_schedule(list, "segments"));
    assert_in_range(list->scratch_size, 1, 2 << 20);
    const sf_recipe *rows = recipe_of("sum f32 2^20x128 axes=0 scan segments=2^16");
    assert_true(test_uses_schedule(rows, "serial_segments"));
    assert_in_range(rows->scratch_size, 1, 8 << 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_exact_operators_use_atomics),
        cmocka_unit_test(scratch_by_key_is_at_most_three_times_the_input),
        cmocka_unit_test(scratch_by_segment_is_a_small_part_of_the_input),
        cmocka_unit_test(only_many_wide_rows_are_folded_in_strips),
        cmocka_unit_test(a_few_short_segments_take_one_launch),
        cmocka_unit_test(indices_widen_before_slots_could_overflow),
        cmocka_unit_test(a_histogram_reads_its_input_once_and_stores_no_keys),
        cmocka_unit_test(keys_are_listed_for_each_output_only_if_they_vary),
        cmocka_unit_test(a_scan_by_segment_has_little_scratch),
    };
    return TEST_ON_HOST(tests);
}
