/* Small inputs of the kinds that other reduction libraries have got wrong, with their known
 * answers. The host reference must give those answers too. types.c and schedules.c take the same
 * kinds of data through every schedule. */
#include <math.h>
#include <pthread.h>

#include "reference/reference.h"
#include "support/cases.h"

#define VECTOR(element_type, ...)                                                                  \
    TEST_SET(TEST_ARRAY(.type = (element_type),                                                    \
                        SAMEFOLD_SHAPE(sizeof((const double[]){__VA_ARGS__}) / sizeof(double))),   \
             __VA_ARGS__)

/* Returns the output, once the device and the reference agree on it. */
static const samefold_array *reduce_into(const samefold_array *output, samefold_op op,
                                         const samefold_array *input, uint32_t axes)
{
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(input),
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.op = op, .axes = axes, .output = output)));
    test_check_problem(problem);
    return output;
}

static const samefold_array *reduce_all(samefold_op op, const samefold_array *input)
{
    const samefold_array *output = TEST_ARRAY(.type = samefold_default_type(op, input->type));
    return reduce_into(output, op, input, SAMEFOLD_ALL_AXES);
}

static void expect(samefold_op op, const samefold_array *input, double answer)
{
    test_describe("%s, which should be %g", samefold_op_name(op), answer);
    const samefold_array *output = reduce_all(op, input);
    assert_elements(output, answer);
}

static samefold_array *counting_from(samefold_array *array, int first)
{
    for (int64_t i = 0; i < ref_element_count(array); i++)
        ref_set(array, i, ref_integer(SAMEFOLD_I64, first + i));
    return array;
}

static void more_outputs_than_a_grid_has_rows(void **state)
{
    (void)state;
    test_check_case("sum f32 524281x1 axes=1");
}

static void empty_axes(void **state)
{
    (void)state;
    const samefold_array *nothing = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(0));
    expect(SAMEFOLD_SUM, nothing, 0);
    assert_refused(samefold_reduce(test_context(), SAMEFOLD_MAX, nothing, SAMEFOLD_ALL_AXES,
                                   TEST_ARRAY(.type = SAMEFOLD_F32)),
                   SAMEFOLD_ERROR_ARGUMENT, "max");
    test_check_case("min f32 0x2 axes=1");
    test_check_case("min f32 0x2 axes=1 host");
    test_check_case("prod,mean,var,any,all,count,norm2,logsumexp f32 3x0 axes=1");
}

static void every_element_equals_the_identity(void **state)
{
    (void)state;
    const samefold_array *infinities =
        test_set_all(TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(10)), INFINITY);
    expect(SAMEFOLD_ARGMIN, infinities, 0);
    expect(SAMEFOLD_MIN, infinities, INFINITY);
    expect(SAMEFOLD_ARGMIN,
           test_set_all(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(10)), INT32_MAX), 0);
}

static void nan_propagates_and_the_first_is_found(void **state)
{
    (void)state;
    const samefold_array *x = VECTOR(SAMEFOLD_F32, 3, NAN, 1, 5);
    expect(SAMEFOLD_MAX, x, NAN);
    expect(SAMEFOLD_ARGMAX, x, 1);
    expect(SAMEFOLD_ARGMIN, x, 1);
    expect(SAMEFOLD_ARGMIN, VECTOR(SAMEFOLD_F32, NAN, NAN), 0);
}

static void zeros_have_the_stated_signs(void **state)
{
    (void)state;
    expect(SAMEFOLD_SUM, VECTOR(SAMEFOLD_F32, -0.0, -0.0, -0.0, -0.0), 0.0);
    expect(SAMEFOLD_MAX, VECTOR(SAMEFOLD_F32, -0.0, 0.0, -0.0, -1), 0.0);
    expect(SAMEFOLD_MIN, VECTOR(SAMEFOLD_F32, 0.0, -0.0, 0.0, 1), -0.0);
    expect(SAMEFOLD_ARGMIN, VECTOR(SAMEFOLD_F32, 1, 0.0, -0.0, 1), 1);
}

static void ties_between_groups_go_to_the_lowest_index(void **state)
{
    (void)state;
    enum { LENGTH = 1 << 20 };
    const samefold_array *x =
        test_fill(TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(LENGTH)), TEST_VARIED, 0);
    for (int64_t i = LENGTH - 1; i > 1000; i = i / 8) {
        ref_set(x, i, ref_real(SAMEFOLD_F32, 100));
        expect(SAMEFOLD_ARGMAX, x, (double)i);
    }
}

static void indices_are_logical(void **state)
{
    (void)state;
    const samefold_array *x = TEST_SET(
        TEST_ARRAY(.type = SAMEFOLD_I64, SAMEFOLD_SHAPE(2, 2), TEST_STRIDES(1, 2)), 3, 1, 4, 2);
    expect(SAMEFOLD_ARGMAX, x, 2);
    expect(SAMEFOLD_ARGMIN, x, 1);
}

static void neighbours_are_paired_first(void **state)
{
    (void)state;
    /* 2^24 + 1 rounds back to 2^24, so a running sum would end there. */
    expect(SAMEFOLD_SUM, VECTOR(SAMEFOLD_F32, 0x1p24, 1, 1, 1), 0x1p24 + 2);
    expect(SAMEFOLD_SUM, VECTOR(SAMEFOLD_F32, 0x1p24, 0, 1, 0, 1), 0x1p24);
}

static void halves_accumulate_in_f32(void **state)
{
    (void)state;
    const samefold_array *ones =
        test_set_all(TEST_ARRAY(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(4096, 2)), 1);
    const samefold_array *sums = TEST_ARRAY(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(2));
    reduce_into(sums, SAMEFOLD_SUM, ones, SAMEFOLD_AXIS(0));
    assert_elements(sums, 4096, 4096);
}

static void variance_does_not_cancel_or_overflow(void **state)
{
    (void)state;
    expect(SAMEFOLD_VAR, VECTOR(SAMEFOLD_F32, 10000, 10001, 10002), 0.6666667);
    expect(SAMEFOLD_VAR, VECTOR(SAMEFOLD_F32, 1e20, 1e20, 1e20), 0);
    expect(SAMEFOLD_VAR, VECTOR(SAMEFOLD_F32, 3e38, 3e38, 3e38), 0);
    expect(SAMEFOLD_VAR, VECTOR(SAMEFOLD_F32, 1, INFINITY, 2), NAN);
}

static void norms_keep_their_range(void **state)
{
    (void)state;
    const double scales[] = {1e20, 1e-30};
    for (size_t i = 0; i < SF_LENGTH(scales); i++) {
        const samefold_array *x = VECTOR(SAMEFOLD_F32, 3 * scales[i], 4 * scales[i]);
        const double norm = ref_get(reduce_all(SAMEFOLD_NORM2, x), 0).real;
        assert_true(fabs(norm / (5 * scales[i]) - 1) < 0x1p-23);
    }
}

/* The planner leaves out the scaled sums for these, and the reference does not. */
static void norms_of_narrow_types_need_no_scaling(void **state)
{
    (void)state;
    test_check_case("norm2:f32 f16 301x2 axes=1 data=extremes");
    test_check_case("norm2:f32 u32 301x2 axes=1 data=extremes");
}

static void logsumexp_of_infinities(void **state)
{
    (void)state;
    expect(SAMEFOLD_LOGSUMEXP, VECTOR(SAMEFOLD_F32, 2, -INFINITY, -INFINITY, 1), 2.3132617);
    expect(SAMEFOLD_LOGSUMEXP, VECTOR(SAMEFOLD_F32, -INFINITY, -INFINITY, -INFINITY, -INFINITY),
           -INFINITY);
    expect(SAMEFOLD_LOGSUMEXP, VECTOR(SAMEFOLD_F32, INFINITY, 1, INFINITY, -INFINITY), INFINITY);
    expect(SAMEFOLD_LOGSUMEXP, VECTOR(SAMEFOLD_F32, INFINITY, 1, 2, NAN), NAN);
    expect(SAMEFOLD_LOGSUMEXP, VECTOR(SAMEFOLD_F32, 3e38, 3e38, 0, -3e38), 3e38);
}

static void a_complex_product_is_not_padded(void **state)
{
    (void)state;
    expect(SAMEFOLD_PROD, VECTOR(SAMEFOLD_C64, INFINITY), INFINITY);

    /* The last factor leaves inf + inf i, which one more factor of 1 + 0i would make NaN. */
    const samefold_array *x = test_set_all(TEST_ARRAY(.type = SAMEFOLD_C64, SAMEFOLD_SHAPE(5)), 1);
    ref_set(x, 0, ref_complex(SAMEFOLD_C64, 1, 1));
    ref_set(x, 4, ref_real(SAMEFOLD_C64, INFINITY));
    assert_false(ref_is_nan(ref_get(reduce_all(SAMEFOLD_PROD, x), 0)));
}

static void a_misaligned_view(void **state)
{
    (void)state;
    samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(1024), .offset = 4);
    expect(SAMEFOLD_ARGMAX, counting_from(x, 1), 1023);
}

static void a_negative_stride(void **state)
{
    (void)state;
    samefold_array *x =
        counting_from(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(2, 1024, 16)), 1);
    x->strides = (const int64_t[]){-16384, 16, 1};
    x->offset += 16384 * sizeof(int32_t);
    const samefold_array *sums = TEST_ARRAY(.type = SAMEFOLD_I64, SAMEFOLD_SHAPE(2, 16));
    reduce_into(sums, SAMEFOLD_SUM, x, SAMEFOLD_AXIS(1));
    for (int j = 0; j < 16; j++) {
        assert_int_equal(ref_get(sums, j).integer, 25158656 + 1024 * j);
        assert_int_equal(ref_get(sums, 16 + j).integer, 8381440 + 1024 * j);
    }
}

static void a_zero_stride(void **state)
{
    (void)state;
    test_require_fp64();
    const samefold_array *x =
        counting_from(TEST_ARRAY(.type = SAMEFOLD_F64, SAMEFOLD_SHAPE(3, 2)), 1);
    const samefold_array *two = test_set_all(
        TEST_ARRAY(.type = SAMEFOLD_F64, SAMEFOLD_SHAPE(3, 2), TEST_STRIDES(0, 0), .name = "y"), 2);
    const samefold_array *sums = TEST_ARRAY(.type = SAMEFOLD_F64, SAMEFOLD_SHAPE(3));
    const samefold_result *dot = SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(1),
                                                 .value = "x * y", .output = sums);
    assert_ok(test_compute(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, two), SAMEFOLD_RESULTS(dot))));
    assert_elements(sums, 6, 14, 22);
}

static void a_strided_output_keeps_its_gaps(void **state)
{
    (void)state;
    const samefold_array *ones =
        test_set_all(TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(128, 2, 2)), 1);
    const samefold_array *whole =
        test_set_all(TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(2, 4)), 0);
    samefold_array every_second = *whole;
    every_second.shape = (const int64_t[]){2, 2};
    every_second.strides = (const int64_t[]){4, 2};
    reduce_into(&every_second, SAMEFOLD_SUM, ones, SAMEFOLD_AXIS(0));
    assert_elements(whole, 128, 0, 128, 0, 128, 0, 128, 0);
}

static void small_groups(void **state)
{
    (void)state;
    const int limits[] = {64, 12, 1};
    for (size_t i = 0; i < SF_LENGTH(limits); i++) {
        TEST_SETUP(.style = TEST_GPU_STYLE, .max_group_size = limits[i]);
        expect(SAMEFOLD_SUM,
               test_set_all(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(1000)), 1), 1000);
    }
}

static void halves_without_fp64(void **state)
{
    (void)state;
    TEST_SETUP(.no_fp64 = true);
    expect(SAMEFOLD_SUM, VECTOR(SAMEFOLD_F16, 1, 2), 3);
}

enum { SHARED_LENGTH = 1 << 20, SHARED_RUNS = 50 };

typedef struct summer {
    const samefold_array *input;
    float answer;
    int right_runs;
} summer;

static void *sum_repeatedly(void *argument)
{
    summer *self = argument;
    for (int run = 0; run < SHARED_RUNS; run++) {
        float sum = 0;
        const samefold_status status =
            samefold_reduce(test_context(), SAMEFOLD_SUM, self->input, SAMEFOLD_ALL_AXES,
                            SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = &sum));
        self->right_runs += status == SAMEFOLD_OK && sum == self->answer;
    }
    return NULL;
}

static void two_threads_on_one_stream(void **state)
{
    (void)state;
    summer summers[2];
    for (int i = 0; i < 2; i++) {
        samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(SHARED_LENGTH));
        summers[i] = (summer){test_upload(test_set_all(x, i + 1)), (float)(SHARED_LENGTH << i), 0};
    }
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, sum_repeatedly, &summers[1]), 0);
    sum_repeatedly(&summers[0]);
    assert_int_equal(pthread_join(other, NULL), 0);
    assert_int_equal(summers[0].right_runs, SHARED_RUNS);
    assert_int_equal(summers[1].right_runs, SHARED_RUNS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_outputs_than_a_grid_has_rows),
        cmocka_unit_test(empty_axes),
        cmocka_unit_test(every_element_equals_the_identity),
        cmocka_unit_test(nan_propagates_and_the_first_is_found),
        cmocka_unit_test(zeros_have_the_stated_signs),
        cmocka_unit_test(ties_between_groups_go_to_the_lowest_index),
        cmocka_unit_test(indices_are_logical),
        cmocka_unit_test(neighbours_are_paired_first),
        cmocka_unit_test(halves_accumulate_in_f32),
        cmocka_unit_test(variance_does_not_cancel_or_overflow),
        cmocka_unit_test(norms_keep_their_range),
        cmocka_unit_test(norms_of_narrow_types_need_no_scaling),
        cmocka_unit_test(logsumexp_of_infinities),
        cmocka_unit_test(a_complex_product_is_not_padded),
        cmocka_unit_test(a_misaligned_view),
        cmocka_unit_test(a_negative_stride),
        cmocka_unit_test(a_zero_stride),
        cmocka_unit_test(a_strided_output_keeps_its_gaps),
        cmocka_unit_test(small_groups),
        cmocka_unit_test(halves_without_fp64),
        cmocka_unit_test(two_threads_on_one_stream),
    };
    return TEST_ON_DEVICES(tests);
}
