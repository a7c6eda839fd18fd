/* A driver may work on a copy of the host memory that it is lent, and later write all of that back.
 * These tests use one that does, while a neighbour writes every byte that is not the output's. */
#include <string.h>

#include "embedding/support/fixtures.h"
#include "embedding/support/spy.h"

enum { ARENA_SIZE = 1 << 16 };

/* All of a test's arrays lie in here. */
static _Alignas(64) char arena[ARENA_SIZE];
static bool in_an_input[ARENA_SIZE];
static bool in_an_output[ARENA_SIZE];
static char neighbours_value;
static int stray_bytes; /* Lent, though they are of no array. */
static int lent_bytes;

static const sf_backend *real(void)
{
    return test_context()->backend;
}

static samefold_status describe(int number, sf_description *description)
{
    SF_TRY(real()->describe(number, description));
    description->wraps_host = true;
    return SAMEFOLD_OK;
}

static samefold_status wrap(void *device, void *host, uint64_t size, bool written, void **buffer)
{
    for (uint64_t i = 0; i < size; i++) {
        const uintptr_t byte = (uintptr_t)host + i - (uintptr_t)arena;
        lent_bytes += byte < ARENA_SIZE;
        stray_bytes += byte < ARENA_SIZE && !(written ? in_an_output : in_an_input)[byte];
    }
    return real()->allocate_own(device, size, host, buffer);
}

static void write_as_a_neighbour(void)
{
    neighbours_value++;
    for (int i = 0; i < ARENA_SIZE; i++)
        if (!in_an_input[i] && !in_an_output[i])
            arena[i] = neighbours_value;
}

static samefold_status download(void *device, void *stream, void *host, void *buffer,
                                uint64_t offset, uint64_t size)
{
    write_as_a_neighbour();
    return real()->download(device, stream, host, buffer, offset, size);
}

static samefold_context *open_caching_driver(uint64_t staging_limit)
{
    memset(in_an_input, 0, sizeof in_an_input);
    memset(in_an_output, 0, sizeof in_an_output);
    stray_bytes = lent_bytes = 0;
    sf_backend *caching = TEST_KEEP(real());
    caching->describe = describe;
    caching->wrap = wrap;
    caching->download = download;
    samefold_context *context = NULL;
    assert_ok(sf_context_open(caching, test_context()->device_number,
                              TEST_OPTIONS(.staging_limit = staging_limit), &context));
    return test_own_context(context);
}

/* A vector of f32 in the arena, whose element i is i. `first` and `step` count elements. */
static samefold_array *vector_at(int64_t first, int64_t length, int64_t step, bool *owned)
{
    for (int64_t i = 0; i < length; i++) {
        memcpy(arena + 4 * (first + i * step), &(float){(float)i}, 4);
        memset(owned + 4 * (first + i * step), true, 4);
    }
    return TEST_KEEP(SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .rank = 1, .shape = TEST_KEEP(&length),
                                    .strides = TEST_KEEP(&step), .data = arena + 4 * first));
}

/* Element i must be `factor` times i. */
static void check_vector(const samefold_array *vector, float factor)
{
    for (int64_t i = 0; i < vector->shape[0]; i++)
        assert_true(((const float *)vector->data)[i * vector->strides[0]] == factor * (float)i);
}

static void check_neighbours(void)
{
    assert_int_equal(stray_bytes, 0);
    for (int i = 0; i < ARENA_SIZE; i++)
        if (!in_an_input[i] && !in_an_output[i] && arena[i] != neighbours_value)
            test_fail("the neighbour's write to byte %d was lost", i);
}

static void check_map(int64_t step, uint64_t staging_limit)
{
    enum { LENGTH = 1001 };
    test_describe("a step of %d, with a staging limit of %d", (int)step, (int)staging_limit);
    samefold_context *context = open_caching_driver(staging_limit);
    const samefold_array *x = vector_at(1, LENGTH, 1, in_an_input);
    const samefold_array *y = vector_at(step > 0 ? 1 + LENGTH : 9001, LENGTH, step, in_an_output);
    const samefold_result *twice = SAMEFOLD_RESULT(.value = "2 * x", .output = y);
    assert_ok(samefold_compute(
        context, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(twice)), NULL));
    check_vector(y, 2);
    check_neighbours();
    /* Dense arrays are still lent as they are, with no copy of ours. */
    assert_int_equal(lent_bytes, (step == 1 || step == -1 ? 8 : 4) * LENGTH);
}

static void only_an_outputs_own_bytes_are_written(void **state)
{
    (void)state;
    static const int64_t steps[] = {1, -1, 3, -2};
    for (size_t i = 0; i < SF_LENGTH(steps); i++) {
        check_map(steps[i], 0);
        check_map(steps[i], 2048);
    }
}

static void outputs_with_gaps_may_interleave_and_work_in_place(void **state)
{
    (void)state;
    samefold_context *context = open_caching_driver(0);
    const samefold_array *x = vector_at(3, 50, 3, in_an_output);
    const samefold_array *y = vector_at(4, 50, 3, in_an_output);
    const samefold_result *twice = SAMEFOLD_RESULT(.value = "2 * x", .output = x);
    const samefold_result *thrice = SAMEFOLD_RESULT(.value = "3 * x", .output = y);
    const samefold_array *input = vector_at(201, 50, 1, in_an_input);
    assert_ok(samefold_compute(
        context, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(input), SAMEFOLD_RESULTS(twice, thrice)), NULL));
    assert_ok(samefold_compute(
        context, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(twice)), NULL));
    check_vector(x, 4);
    check_vector(y, 3);
    check_neighbours();
}

/* The bytes start 3 before the reals, which would be misaligned in a copy that starts there. */
static void overlapping_inputs_of_two_types_keep_their_alignment(void **state)
{
    (void)state;
    samefold_context *context = open_caching_driver(0);
    const samefold_array *x = vector_at(1, 50, 1, in_an_input);
    const samefold_array *bytes =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(50), .data = arena + 1, .name = "b");
    const samefold_array *y = vector_at(101, 50, 1, in_an_output);
    const samefold_result *twice = SAMEFOLD_RESULT(.value = "2 * x + (b >> 8)", .output = y);
    assert_ok(samefold_compute(
        context, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, bytes), SAMEFOLD_RESULTS(twice)), NULL));
    check_vector(y, 2);
    check_neighbours();
    assert_int_equal(lent_bytes, 4 * 50);
}

/* Each wait costs as much as a small problem's kernel. */
static void more_arrays_take_no_more_waits(void **state)
{
    (void)state;
    samefold_context *context = NULL;
    assert_ok(sf_context_open(spy_start(true), test_context()->device_number, NULL, &context));
    test_own_context(context);
    const samefold_array *x = vector_at(0, 100, 1, in_an_input);
    const samefold_result *results[2];
    int waits[2];
    for (uint32_t i = 0; i < 2; i++) {
        const samefold_array *y = vector_at(1000 * (int64_t)(i + 1), 100, 1, in_an_output);
        results[i] = TEST_KEEP(SAMEFOLD_RESULT(.value = "2 * x", .output = y));
        spy_count_afresh();
        assert_ok(samefold_compute(
            context,
            SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), .results = results, .result_count = i + 1), NULL));
        waits[i] = spy_count(SPY_WAIT);
        check_vector(y, 2);
    }
    assert_int_equal(waits[1], waits[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_outputs_own_bytes_are_written),
        cmocka_unit_test(outputs_with_gaps_may_interleave_and_work_in_place),
        cmocka_unit_test(overlapping_inputs_of_two_types_keep_their_alignment),
        cmocka_unit_test(more_arrays_take_no_more_waits),
    };
    return TEST_ON_DEVICES(tests);
}
