/* samefold_mpi_allreduce() of an f32 sum against a local sum plus MPI_Allreduce(), in turns, each
 * timed on its slowest rank. Usage: mpirun -n 8 allreduce [LOG2_ELEMENTS], over all ranks. */
#include "samefold_mpi.h"
#include "timing.h"

enum { WARM_UPS = 3, RUNS = 41, DEFAULT_LOG2 = 26 };

static double time_sum(samefold_context *context, const samefold_problem *problem, bool same_bits)
{
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    if (same_bits) {
        check(samefold_mpi_allreduce(context, problem, MPI_COMM_WORLD, NULL));
    } else {
        check(samefold_compute(context, problem, NULL));
        MPI_Allreduce(MPI_IN_PLACE, problem->results[0]->output->data, 1, MPI_FLOAT, MPI_SUM,
                      MPI_COMM_WORLD);
    }
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static void race(samefold_context *context, const samefold_array *input, int rank)
{
    float sum;
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(input),
        SAMEFOLD_RESULTS(
            SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_ALL_AXES,
                            .output = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = &sum))));
    double plain[WARM_UPS + RUNS], ours[WARM_UPS + RUNS];
    for (int run = 0; run < WARM_UPS + RUNS; run++) {
        plain[run] = time_sum(context, problem, false);
        ours[run] = time_sum(context, problem, true);
    }
    const double baseline = median(plain + WARM_UPS, RUNS), seconds = median(ours + WARM_UPS, RUNS);
    if (rank == 0)
        printf("%-6s memory: local sum and MPI_Allreduce %.0f us, Samefold %.0f us: %.2f times\n",
               input->memory == SAMEFOLD_HOST ? "host" : "device", 1e6 * baseline, 1e6 * seconds,
               seconds / baseline);
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const long log2_count = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_LOG2;
    expect(log2_count >= 16 && log2_count <= 36, "bad size");
    samefold_context *context;
    check(samefold_mpi_context_create(NULL, MPI_COMM_WORLD, &context));
    samefold_device_info device = {.struct_size = sizeof device};
    check(samefold_context_describe(context, &device));
    if (rank == 0)
        printf("%d ranks, 2^%ld elements; rank 0 has %s\n", size, log2_count, device.name);

    /* Slightly uneven blocks, so that none is a whole subtree. */
    const int64_t total = INT64_C(1) << log2_count;
    const int64_t share = total / size - 1;
    const int64_t count = rank < size - 1 ? share : total - share * rank;
    float *values = fill(malloc((size_t)count * sizeof *values), count);
    samefold_array *input =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(count), .data = values);
    race(context, input, rank);
    input->memory = SAMEFOLD_DEVICE;
    input->data = to_device(context, values, (size_t)count * sizeof *values);
    race(context, input, rank);

    samefold_free(context, input->data);
    free(values);
    samefold_context_destroy(context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
