/* Reductions across MPI ranks, with the bits of one call on the whole array. Link samefold-mpi.
 *
 * Each rank's problem describes its own block of the split axis, as samefold_partial.h defines it.
 * The blocks follow each other in rank order, and may be uneven or empty. Indices, in expressions
 * and in results, are those of the whole. Ranks may have different devices.
 *
 * Every call is collective over an intracommunicator. If any rank fails, all return the status and
 * the message of the lowest such rank. A failure of MPI itself is a SAMEFOLD_ERROR_DEVICE on the
 * ranks that see it. Messages travel on a private duplicate of the communicator.
 *
 * Samefold and its drivers start threads, none of which calls MPI. So start MPI with
 * MPI_Init_thread() at MPI_THREAD_FUNNELED, or at the higher level that your own threads need. */
#ifndef SAMEFOLD_MPI_H
#define SAMEFOLD_MPI_H

#include <mpi.h>

#include "samefold.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Like samefold_context_create(), but where the device string leaves a choice of GPUs, the ranks
 * on each node take them in turn. */
SAMEFOLD_API samefold_status samefold_mpi_context_create(const samefold_context_options *options,
                                                         MPI_Comm communicator,
                                                         samefold_context **context);

/* Writes the outputs on rank `root`, which all ranks must name alike. Elsewhere the outputs give
 * only types and shapes, and their `data` may be NULL. */
SAMEFOLD_API samefold_status samefold_mpi_reduce(samefold_context *context,
                                                 const samefold_problem *problem, int root,
                                                 MPI_Comm communicator, void *stream);

/* Writes the outputs on every rank. */
SAMEFOLD_API samefold_status samefold_mpi_allreduce(samefold_context *context,
                                                    const samefold_problem *problem,
                                                    MPI_Comm communicator, void *stream);

#ifdef __cplusplus
}
#endif

#endif
