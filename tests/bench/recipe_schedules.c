/* The manual's chains must take the fast schedules on an H100. They are planned here, not run. */
#include "recipes.h"
#include "support/cases.h"

enum { POINTS = 65536, MOST_SCRATCH = 32 << 20 };

static const sf_recipe *planned;

/* This program is compiled with another name for the function, so the library's does not clash. */
samefold_status samefold_compute(samefold_context *context, const samefold_problem *problem,
                                 void *stream)
{
    (void)context;
    (void)stream;
    if (problem->kind == SAMEFOLD_REDUCE)
        planned = test_recipe_for(problem, &test_h100, NULL);
    return SAMEFOLD_OK;
}

/* Addresses of arrays that do not overlap, and are never touched. */
static void *array(uintptr_t number)
{
    return (void *)(number << 36); /* NOLINT(performance-no-int-to-ptr) */
}

static void expect_one_pass(samefold_status status, const char *schedule)
{
    assert_ok(status);
    assert_int_equal(planned->pass_count, 1);
    assert_string_equal(planned->passes[0].schedule, schedule);
}

static void expect_pairs(samefold_status status)
{
    assert_ok(status);
    assert_string_equal(planned->passes[0].schedule, "pairs");
    assert_true(planned->scratch_size <= MOST_SCRATCH);
}

static void chains_along_rows_are_one_pass(void **state)
{
    (void)state;
    for (int64_t columns = 127; columns < 200000; columns *= 10) {
        expect_one_pass(softmax(NULL, 4096, columns, array(1)), "crews");
        expect_one_pass(cross_entropy(NULL, 4096, columns, array(1), array(2), array(3)), "crews");
        expect_one_pass(standard_error(NULL, 4096, columns, array(1), array(2)), "crews");
    }
}

static void chains_over_pairs_store_no_matrix(void **state)
{
    (void)state;
    for (int64_t width = 2; width <= 128; width *= 4) {
        expect_pairs(k_means_step(NULL, POINTS, 256, width, array(1), array(2), array(3)));
        expect_pairs(
            gaussian_sum(NULL, POINTS, POINTS, width, array(1), array(2), array(3), array(4)));
    }
    expect_pairs(n_body(NULL, POINTS, array(1), array(2), 0.01f, array(3), array(4)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chains_along_rows_are_one_pass),
        cmocka_unit_test(chains_over_pairs_store_no_matrix),
    };
    return TEST_ON_HOST(tests);
}
