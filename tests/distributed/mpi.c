/* Run under mpirun, with 7 ranks or more to cover everything. The ranks may have different devices,
 * through SAMEFOLD_BACKEND. A failure aborts its rank, and so the job. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "distributed/sample.h"
#include "samefold_mpi.h"

enum { ROWS = 3001, COLUMNS = 3 };

static int rank_in(MPI_Comm communicator)
{
    int rank;
    MPI_Comm_rank(communicator, &rank);
    return rank;
}

static int size_of(MPI_Comm communicator)
{
    int size;
    MPI_Comm_size(communicator, &size);
    return size;
}

/* A barrier that leaves the processors to the ranks that are compiling. */
static void rest(void)
{
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; !done; MPI_Test(&request, &done, MPI_STATUS_IGNORE))
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

/* The results of one call on rank 0's device. */
static const samefold_problem *expected_everywhere(const samefold_problem *problem)
{
    const samefold_problem *expected =
        rank_in(MPI_COMM_WORLD) == 0 ? sample_expected(problem) : test_copy_outputs(problem);
    rest();
    for (uint32_t i = 0; i < expected->result_count; i++) {
        const samefold_array *output = expected->results[i]->output;
        MPI_Bcast(output->data, (int)output->buffer_size, MPI_BYTE, 0, MPI_COMM_WORLD);
    }
    return expected;
}

/* Every rank draws the same bounds. */
static const samefold_problem *own_block(const samefold_problem *problem, MPI_Comm communicator,
                                         test_random *random)
{
    const int64_t rows = problem->inputs[0]->shape[0];
    const int64_t *bounds = sample_bounds(random, size_of(communicator), rows);
    const int rank = rank_in(communicator);
    return test_copy_outputs(sample_block(problem, 0, bounds[rank], bounds[rank + 1]));
}

static void check_splits(const samefold_problem *problem, const samefold_problem *expected,
                         MPI_Comm communicator)
{
    static const int64_t unit_stride[] = {1};
    const int size = size_of(communicator);
    test_random random = test_random_stream((uint64_t)size);
    for (int trial = 0; trial < 4 * test_effort(); trial++) {
        test_describe("trial %d on rank %d of %d", trial, rank_in(communicator), size);
        const samefold_problem *block = own_block(problem, communicator, &random);
        /* Strides on one rank make every rank finish for itself, instead of copying rank 0's. */
        if (trial % 2 && rank_in(communicator) == size - 1)
            ((samefold_array *)block->results[0]->output)->strides = unit_stride;
        assert_ok(samefold_mpi_allreduce(test_context(), block, communicator, NULL));
        test_check_outputs(block, expected);

        const int root = trial * 2 % size;
        block = own_block(problem, communicator, &random);
        const samefold_problem *untouched = test_copy_outputs(block);
        assert_ok(samefold_mpi_reduce(test_context(), block, root, communicator, NULL));
        test_check_outputs(block, rank_in(communicator) == root ? expected : untouched);
    }
}

static void any_split_gives_the_bits_of_one_call(void **state)
{
    (void)state;
    const samefold_problem *problem = sample_problem(ROWS, COLUMNS);
    const samefold_problem *expected = expected_everywhere(problem);
    const int sizes[] = {size_of(MPI_COMM_WORLD), 3, 2, 1};
    for (size_t i = 0; i < SF_LENGTH(sizes); i++) {
        MPI_Comm subset;
        MPI_Comm_split(MPI_COMM_WORLD, rank_in(MPI_COMM_WORLD) < sizes[i] ? 0 : MPI_UNDEFINED, 0,
                       &subset);
        if (subset != MPI_COMM_NULL) {
            check_splits(problem, expected, subset);
            MPI_Comm_free(&subset);
        }
        rest();
    }
}

/* These are small enough to be relayed unmerged. */
static void short_partials_give_the_same_bits(void **state)
{
    (void)state;
    const samefold_problem *problem = sample_problem(7, COLUMNS);
    check_splits(problem, expected_everywhere(problem), MPI_COMM_WORLD);
}

/* The caller's own message, with the tag that the layer uses, must not be taken for a partial. */
static void long_messages_pass_beside_the_callers_own(void **state)
{
    (void)state;
    const samefold_problem *problem = sample_problem(15, 9000);
    const samefold_problem *expected = expected_everywhere(problem);
    int received = -1;
    const int rank = rank_in(MPI_COMM_WORLD);
    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);

    test_random random = test_random_stream(0);
    const samefold_problem *block = own_block(problem, MPI_COMM_WORLD, &random);
    assert_ok(samefold_mpi_allreduce(test_context(), block, MPI_COMM_WORLD, NULL));
    test_check_outputs(block, expected);
    MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert_int_equal(received, rank);
}

static void check_failure(const samefold_problem *block, samefold_status status, const char *words)
{
    const samefold_problem *untouched = block ? test_copy_outputs(block) : NULL;
    assert_refused(samefold_mpi_allreduce(test_context(), block, MPI_COMM_WORLD, NULL), status,
                   words);
    if (block)
        test_check_outputs(block, untouched);
}

static void one_ranks_error_reaches_all(void **state)
{
    (void)state;
    const samefold_problem *good = sample_problem(ROWS, COLUMNS);
    const int rank = rank_in(MPI_COMM_WORLD);
    const int size = size_of(MPI_COMM_WORLD);
    samefold_array *input = TEST_KEEP(good->inputs[0]);
    input->data = NULL;
    samefold_problem no_data = *good;
    no_data.inputs = (const samefold_array *[]){input};

    for (int culprit = 0; culprit < size; culprit++) {
        check_failure(rank == culprit ? NULL : good, SAMEFOLD_ERROR_ARGUMENT,
                      test_format("rank %d: the problem is NULL", culprit));
        check_failure(rank == culprit ? &no_data : good, SAMEFOLD_ERROR_ARGUMENT,
                      test_format("rank %d: the data of input 0 is NULL", culprit));
    }
    assert_refused(samefold_mpi_reduce(test_context(), good, rank == size - 1 ? size : 0,
                                       MPI_COMM_WORLD, NULL),
                   SAMEFOLD_ERROR_ARGUMENT, "root");
    assert_refused(samefold_mpi_allreduce(test_context(), good, MPI_COMM_NULL, NULL),
                   SAMEFOLD_ERROR_ARGUMENT, "MPI_COMM_NULL");
    assert_ok(samefold_mpi_allreduce(test_context(), good, MPI_COMM_WORLD, NULL));
}

/* Every block has another extent on the split axis, which must not be blamed. */
static void ranks_whose_shapes_disagree_are_all_told_how(void **state)
{
    (void)state;
    const int rank = rank_in(MPI_COMM_WORLD);
    const int size = size_of(MPI_COMM_WORLD);
    if (size == 1)
        skip();
    const samefold_problem *good = sample_problem(ROWS + rank, COLUMNS);
    const samefold_problem *wide = sample_problem(ROWS + rank, COLUMNS + 1);
    for (int culprit = 0; culprit < size; culprit++) {
        const samefold_problem *own = rank == culprit ? wide : good;
        const char *words =
            test_format("rank %d: its block has extent %d on axis 1, but rank 0's has %d",
                        culprit ? culprit : 1, COLUMNS + (culprit != 0), COLUMNS + (culprit == 0));
        check_failure(own, SAMEFOLD_ERROR_DATA, words);
        assert_refused(samefold_mpi_reduce(test_context(), own, size - 1, MPI_COMM_WORLD, NULL),
                       SAMEFOLD_ERROR_DATA, words);
    }

    samefold_problem other = *good;
    other.source = "/* Another text. */";
    check_failure(rank == 1 ? &other : good, SAMEFOLD_ERROR_DATA, "another reduction");
}

/* With an odd number of ranks, the middle one names the mean of all the roots. */
static void ranks_that_name_different_roots_all_fail(void **state)
{
    (void)state;
    const samefold_problem *problem = sample_problem(ROWS, COLUMNS);
    const int rank = rank_in(MPI_COMM_WORLD);
    if (size_of(MPI_COMM_WORLD) == 1)
        skip();
    assert_refused(samefold_mpi_reduce(test_context(), problem, rank, MPI_COMM_WORLD, NULL),
                   SAMEFOLD_ERROR_ARGUMENT, "different roots");
    assert_refused(rank == 0
                       ? samefold_mpi_reduce(test_context(), problem, 0, MPI_COMM_WORLD, NULL)
                       : samefold_mpi_allreduce(test_context(), problem, MPI_COMM_WORLD, NULL),
                   SAMEFOLD_ERROR_ARGUMENT, "different roots");
}

static void contexts_open_or_fail_together(void **state)
{
    (void)state;
    samefold_context *context;
    assert_ok(samefold_mpi_context_create(NULL, MPI_COMM_WORLD, &context));
    assert_non_null(context);
    samefold_context_destroy(context);

    const bool last = rank_in(MPI_COMM_WORLD) == size_of(MPI_COMM_WORLD) - 1;
    const samefold_context_options options = {.struct_size = sizeof options,
                                              .device = last ? "abacus" : test_device()->id};
    assert_refused(samefold_mpi_context_create(&options, MPI_COMM_WORLD, &context),
                   SAMEFOLD_ERROR_ARGUMENT, "abacus");
    assert_null(context);
}

int main(int argc, char **argv)
{
    if (samefold_mpi_allreduce(NULL, NULL, MPI_COMM_WORLD, NULL) != SAMEFOLD_ERROR_ARGUMENT)
        return EXIT_FAILURE;
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_split_gives_the_bits_of_one_call),
        cmocka_unit_test(short_partials_give_the_same_bits),
        cmocka_unit_test(long_messages_pass_beside_the_callers_own),
        cmocka_unit_test(one_ranks_error_reaches_all),
        cmocka_unit_test(ranks_whose_shapes_disagree_are_all_told_how),
        cmocka_unit_test(ranks_that_name_different_roots_all_fail),
        cmocka_unit_test(contexts_open_or_fail_together),
    };
    const int status = TEST_ON_DEVICES(tests);
    MPI_Finalize();
    return status;
}
