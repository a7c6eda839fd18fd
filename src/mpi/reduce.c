/* Reduce and all-reduce: partials merge up a tree of neighbouring ranks, towards rank 0. */
#include <stdlib.h>

#include "mpi/team.h"
#include "samefold_mpi.h"

/* A merge is a round trip to the device, which costs more than a message, and costs the same for
 * several partials as for two. So the tree is wider than binary. */
enum { FAN_IN = 4, MAX_LEVELS = 16, MAX_CHILDREN = (FAN_IN - 1) * MAX_LEVELS };

enum { EVERY_RANK = -1 };

typedef struct reduction {
    sf_team team;
    samefold_context *context;
    const samefold_problem *problem;
    void *stream;
} reduction;

/* Finds this rank's place in the whole. It is false on all ranks if any has failed so far. */
static bool locate(reduction *call, samefold_block *block)
{
    sf_team *team = &call->team;
    int64_t extent = 0;
    sf_team_check(team, samefold_partial_extent(call->problem, &extent));

    uint64_t own[] = {(uint64_t)extent, team->status != SAMEFOLD_OK};
    uint64_t all[] = {0, 0};
    uint64_t through_own = 0;
    sf_team_check_mpi(team, MPI_Allreduce(own, all, 2, MPI_UINT64_T, MPI_SUM, team->communicator));
    sf_team_check_mpi(team,
                      MPI_Scan(own, &through_own, 1, MPI_UINT64_T, MPI_SUM, team->communicator));
    block->origin = (int64_t)(through_own - own[0]);
    block->extent = (int64_t)all[0];
    return all[1] == 0;
}

/* Merges the partials of this rank's children into its own, and returns its parent, or -1. */
static int merge_children(reduction *call, samefold_partial *own)
{
    sf_team *team = &call->team;
    samefold_partial partials[1 + MAX_CHILDREN] = {*own};
    uint32_t count = 1;
    bool complete = own->size > 0;
    int64_t step = 1;
    for (; step < team->size && team->rank % (step * FAN_IN) == 0; step *= FAN_IN) {
        for (int64_t i = 1; i < FAN_IN && team->rank + i * step < team->size; i++) {
            partials[count] = sf_team_receive(team, (int)(team->rank + i * step));
            complete = partials[count++].size > 0 && complete;
        }
    }

    if (count > 1) {
        samefold_partial merged = {0};
        if (complete)
            sf_team_check(team, samefold_partial_merge(call->context, call->problem, partials,
                                                       count, call->stream, &merged));
        samefold_partial_free(own);
        *own = merged;
    }
    for (uint32_t i = 1; i < count; i++)
        free(partials[i].bytes);
    return team->rank == 0 ? -1 : (int)(team->rank - team->rank % (step * FAN_IN));
}

/* Takes the whole partial from rank 0 to the ranks that want the result, and finishes it there. */
static void deliver(reduction *call, const samefold_partial *whole, int root)
{
    sf_team *team = &call->team;
    samefold_partial received = {0};
    if (root == EVERY_RANK)
        received = sf_team_broadcast(team, whole);
    else if (root != 0 && team->rank == 0)
        sf_team_send(team, whole, root);
    else if (root != 0 && team->rank == root)
        received = sf_team_receive(team, 0);

    const samefold_partial *partial = team->rank == 0 ? whole : &received;
    if ((root == EVERY_RANK || root == team->rank) && partial->size > 0)
        sf_team_check(
            team, samefold_partial_finish(call->context, call->problem, partial, 1, call->stream));
    free(received.bytes);
}

static samefold_status reduce(reduction *call, int root)
{
    sf_team *team = &call->team;
    samefold_block block = {.struct_size = sizeof block};
    if (locate(call, &block)) {
        samefold_partial partial = {0};
        if (team->status == SAMEFOLD_OK)
            sf_team_check(team, samefold_partial_compute(call->context, call->problem, &block,
                                                         call->stream, &partial));
        const int parent = merge_children(call, &partial);
        if (parent >= 0)
            sf_team_send(team, &partial, parent);
        deliver(call, &partial, root);
        samefold_partial_free(&partial);
    }
    return sf_team_agree(team);
}

samefold_status samefold_mpi_reduce(samefold_context *context, const samefold_problem *problem,
                                    int root, MPI_Comm communicator, void *stream)
{
    reduction call = {.context = context, .problem = problem, .stream = stream};
    const samefold_status status = sf_team_join(&call.team, communicator);
    if (status != SAMEFOLD_OK)
        return status;
    if (root < 0 || root >= call.team.size)
        sf_team_fail(&call.team, SAMEFOLD_ERROR_ARGUMENT, "root is not a rank of the communicator");
    return reduce(&call, root);
}

samefold_status samefold_mpi_allreduce(samefold_context *context, const samefold_problem *problem,
                                       MPI_Comm communicator, void *stream)
{
    reduction call = {.context = context, .problem = problem, .stream = stream};
    const samefold_status status = sf_team_join(&call.team, communicator);
    return status == SAMEFOLD_OK ? reduce(&call, EVERY_RANK) : status;
}
