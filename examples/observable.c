/* The mean and variance of a Monte Carlo observable, with the samples spread over MPI ranks. The
 * output is the same to the last bit for any number of ranks, on any devices:
 *
 *     mpirun -n 3 build/examples/observable
 */
#include <math.h>
#include <samefold_mpi.h>
#include <string.h>

#include "example.h"

enum { SAMPLE_COUNT = 1000003 };

typedef struct moments {
    float mean, variance;
} moments;

/* Uniform in [0, 1). It depends on the sample's number alone, not on which rank draws it. */
static float draw(int64_t sample)
{
    uint64_t bits = (uint64_t)sample + 1;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 29) * 6364136223846793005U;
    return (float)(bits >> 40) * 0x1p-24F;
}

/* Samples [first, end) are this rank's. The observable's true mean is pi. */
static moments measure(samefold_context *context, int64_t first, int64_t end, MPI_Comm ranks)
{
    float *samples = malloc((size_t)(end - first + 1) * sizeof *samples);
    expect(samples, "out of memory");
    for (int64_t i = first; i < end; i++)
        samples[i - first] = draw(i);

    moments found;
    const samefold_array *x =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(end - first), .data = samples);
    const samefold_result *mean =
        SAMEFOLD_RESULT(.op = SAMEFOLD_MEAN, .axes = SAMEFOLD_ALL_AXES, .value = "height",
                        .output = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = &found.mean));
    const samefold_result *variance =
        SAMEFOLD_RESULT(.op = SAMEFOLD_VAR, .axes = SAMEFOLD_ALL_AXES, .value = "height", .ddof = 1,
                        .output = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = &found.variance));
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(mean, variance),
                         .body = "const f32 height = 4 / (1 + x * x);");
    check(samefold_mpi_allreduce(context, problem, ranks, NULL));
    free(samples);
    return found;
}

int main(int argc, char **argv)
{
    /* The library starts threads, though only this one calls MPI. */
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    expect(level >= MPI_THREAD_FUNNELED, "this MPI allows no threads");
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    samefold_context *context;
    check(samefold_mpi_context_create(NULL, MPI_COMM_WORLD, &context));

    const moments shared = measure(context, (int64_t)SAMPLE_COUNT * rank / size,
                                   (int64_t)SAMPLE_COUNT * (rank + 1) / size, MPI_COMM_WORLD);
    if (rank == 0) {
        const double error = sqrt((double)shared.variance / SAMPLE_COUNT);
        printf("mean %.9g +- %.2g, variance %.9g\n", shared.mean, error, shared.variance);
        expect(fabs(shared.mean - acos(-1)) < 5 * error, "the mean is not near pi");
        const moments alone = measure(context, 0, SAMPLE_COUNT, MPI_COMM_SELF);
        expect(memcmp(&shared, &alone, sizeof alone) == 0, "one rank alone gives other bits");
    }
    samefold_context_destroy(context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
