/* Reduce and all-reduce: partials merge up a tree of neighbouring ranks, towards rank 0. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "mpi/peers.h"
#include "samefold_mpi.h"

/* A merge is a round trip to the device, which costs more than a message, and costs the same for
 * several partials as for two. So the tree is wider than binary, and a rank that holds no more than
 * FAN_IN partials, of RELAYED_BYTES in all, passes them on as they are. */
enum { FAN_IN = 4, RELAYED_BYTES = 4096 };
enum { MAX_LEVELS = 16, MAX_CHILDREN = (FAN_IN - 1) * MAX_LEVELS };

enum { EVERY_RANK = -1 };

typedef struct reduction {
    sf_peers peers;
    samefold_context *context;
    const samefold_problem *problem;
    void *stream;
    samefold_block block;
    bool plain_outputs; /* On every rank. */
    /* This rank's own partial, and then its children's. */
    samefold_partial partials[1 + FAN_IN * MAX_CHILDREN];
    uint32_t count;
} reduction;

/* Whether one rank's finished outputs can be copied, byte for byte, into this rank's. */
static bool has_plain_outputs(const samefold_problem *problem)
{
    for (uint32_t i = 0; i < problem->result_count; i++) {
        const samefold_result *result = problem->results[i];
        const samefold_array *output = result->output;
        if (result->finish || (result->flags & SAMEFOLD_ACCUMULATE) || !output->data ||
            output->memory != SAMEFOLD_HOST || output->strides)
            return false;
    }
    return true;
}

/* Finds this rank's place in the whole. It is false on all ranks if any has failed so far, or if
 * their roots differ. */
static bool locate(reduction *call, int root)
{
    sf_peers *peers = &call->peers;
    int64_t extent = 0;
    const bool valid = sf_peers_check(peers, samefold_partial_extent(call->problem, &extent));

    enum { EXTENT, FAILURES, NOT_PLAIN, ROOT, ROOT_SQUARED, SUMS };
    const uint64_t named = (uint64_t)root;
    const uint64_t own[SUMS] = {[EXTENT] = (uint64_t)extent,
                                [FAILURES] = peers->status != SAMEFOLD_OK,
                                [NOT_PLAIN] = !valid || !has_plain_outputs(call->problem),
                                [ROOT] = named,
                                [ROOT_SQUARED] = named * named};
    uint64_t all[SUMS] = {0};
    uint64_t end = 0;
    MPI_Comm ranks = peers->communicator;
    sf_peers_check_mpi(peers, MPI_Allreduce(own, all, SUMS, MPI_UINT64_T, MPI_SUM, ranks));
    sf_peers_check_mpi(peers, MPI_Scan(&own[EXTENT], &end, 1, MPI_UINT64_T, MPI_SUM, ranks));
    call->block = (samefold_block){.struct_size = sizeof call->block,
                                   .origin = (int64_t)(end - own[EXTENT]),
                                   .extent = (int64_t)all[EXTENT]};
    call->plain_outputs = all[NOT_PLAIN] == 0;
    if (all[FAILURES] != 0)
        return false;

    /* The squared distances from this rank's root to all the ranks' roots, added up. */
    const uint64_t spread =
        all[ROOT_SQUARED] - 2 * named * all[ROOT] + (uint64_t)peers->size * named * named;
    if (spread != 0)
        sf_peers_fail(peers, SAMEFOLD_ERROR_ARGUMENT,
                      "the ranks name different roots, or only some of them all-reduce");
    return spread == 0;
}

/* Reduces this rank's block, and receives its children's partials. Returns its parent. */
static int collect(reduction *call)
{
    sf_peers *peers = &call->peers;
    sf_peers_check(peers, samefold_partial_compute(call->context, call->problem, &call->block,
                                                   call->stream, &call->partials[call->count++]));
    int64_t step = 1;
    for (; step < peers->size && peers->rank % (step * FAN_IN) == 0; step *= FAN_IN)
        for (int64_t i = 1; i < FAN_IN && peers->rank + i * step < peers->size; i++)
            call->count += sf_peers_receive(peers, (int)(peers->rank + i * step),
                                            call->partials + call->count);
    return (int)(peers->rank - peers->rank % (step * FAN_IN));
}

/* If not, some rank has failed, and will say why. */
static bool all_present(const samefold_partial *partials, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (partials[i].size == 0)
            return false;
    return true;
}

/* Replaces this rank's own partial by that of all that it has collected. */
static const samefold_partial *merge(reduction *call)
{
    if (call->count > 1) {
        samefold_partial merged = {0};
        if (all_present(call->partials, call->count))
            sf_peers_check(&call->peers,
                           samefold_partial_merge(call->context, call->problem, call->partials,
                                                  call->count, call->stream, &merged));
        samefold_partial_free(&call->partials[0]);
        call->partials[0] = merged;
    }
    return &call->partials[0];
}

static void pass_on(reduction *call, int parent)
{
    uint64_t size = 0;
    for (uint32_t i = 0; i < call->count; i++)
        size += call->partials[i].size;
    if (call->count <= FAN_IN && size <= RELAYED_BYTES)
        sf_peers_send(&call->peers, call->partials, call->count, parent);
    else
        sf_peers_send(&call->peers, merge(call), 1, parent);
}

static void finish(reduction *call, const samefold_partial *partials, uint32_t count)
{
    if (all_present(partials, count))
        sf_peers_check(&call->peers, samefold_partial_finish(call->context, call->problem, partials,
                                                             count, call->stream));
}

/* Takes the whole partial from rank 0 to the ranks that want the result, and finishes it there. */
static void deliver_partial(reduction *call, int root)
{
    sf_peers *peers = &call->peers;
    const samefold_partial *whole = peers->rank == 0 ? merge(call) : NULL;
    samefold_partial received = {0};
    if (root == EVERY_RANK)
        received = sf_peers_broadcast(peers, whole);
    else if (peers->rank == 0)
        sf_peers_send(peers, whole, 1, root);
    else if (peers->rank == root)
        sf_peers_receive(peers, 0, &received);

    if (root == EVERY_RANK || root == peers->rank)
        finish(call, whole ? whole : &received, 1);
    free(received.bytes);
}

/* Copies rank 0's outputs to the others. They are smaller than a partial, and need no device. */
static void deliver_outputs(reduction *call)
{
    for (uint32_t i = 0; i < call->problem->result_count; i++) {
        const samefold_array *output = call->problem->results[i]->output;
        uint64_t size = samefold_type_size((samefold_type)output->type);
        for (int axis = 0; axis < output->rank; axis++)
            size *= (uint64_t)output->shape[axis];
        sf_peers_share(&call->peers, (char *)output->data + output->offset, size);
    }
}

typedef struct block_shape {
    int32_t rank;
    int32_t split_axis;
    int64_t extents[SAMEFOLD_MAX_RANK];
} block_shape;

/* Records a failure if this rank's block cannot be joined to the first. */
static void compare_shapes(sf_peers *peers, const block_shape *own, const block_shape *first)
{
    int axis = 0;
    while (axis < own->rank &&
           (axis == own->split_axis || own->extents[axis] == first->extents[axis]))
        axis++;
    char message[256] = "";
    if (own->rank != first->rank)
        snprintf(message, sizeof message, "its block has %d axes, but rank 0's has %d", own->rank,
                 first->rank);
    else if (own->split_axis != first->split_axis)
        snprintf(message, sizeof message,
                 "its axes and order split its block along axis %d, but rank 0's along axis %d",
                 own->split_axis, first->split_axis);
    else if (axis < own->rank)
        snprintf(message, sizeof message,
                 "its block has extent %" PRId64 " on axis %d, but rank 0's has %" PRId64
                 "; blocks may differ only on the split axis, %d",
                 own->extents[axis], axis, first->extents[axis], own->split_axis);
    if (message[0])
        sf_peers_fail(peers, SAMEFOLD_ERROR_DATA, message);
}

/* For a data error that all ranks have agreed on. A merge can tell only that partials do not match,
 * so if the shapes are the cause, this says how. It costs a call that succeeds nothing. */
static samefold_status blame_shapes(const reduction *call)
{
    sf_peers inquiry = call->peers;
    inquiry.status = SAMEFOLD_OK;
    block_shape own = {0};
    sf_peers_check(&inquiry,
                   samefold_partial_shape(call->problem, &own.rank, own.extents, &own.split_axis));
    block_shape first = own;
    sf_peers_share(&inquiry, &first, sizeof first);
    compare_shapes(&inquiry, &own, &first);
    const samefold_status status = sf_peers_agree(&inquiry);
    return status == SAMEFOLD_OK ? sf_peers_report(&call->peers) : status;
}

static samefold_status reduce(reduction *call, int root)
{
    sf_peers *peers = &call->peers;
    if (!locate(call, root))
        return sf_peers_agree(peers);
    const int parent = collect(call);
    if (peers->rank != 0)
        pass_on(call, parent);

    const bool copies_outputs = root == EVERY_RANK && call->plain_outputs;
    if (root != 0 && !copies_outputs)
        deliver_partial(call, root);
    else if (peers->rank == 0)
        finish(call, call->partials, call->count);
    samefold_partial_free(&call->partials[0]);
    for (uint32_t i = 1; i < call->count; i++)
        free(call->partials[i].bytes);

    const samefold_status status = sf_peers_agree(peers);
    if (status == SAMEFOLD_ERROR_DATA)
        return blame_shapes(call);
    if (status != SAMEFOLD_OK || !copies_outputs)
        return status;
    deliver_outputs(call);
    return sf_peers_report(peers);
}

samefold_status samefold_mpi_reduce(samefold_context *context, const samefold_problem *problem,
                                    int root, MPI_Comm communicator, void *stream)
{
    reduction call = {.context = context, .problem = problem, .stream = stream};
    const samefold_status status = sf_peers_join(&call.peers, communicator);
    if (status != SAMEFOLD_OK)
        return status;
    if (root < 0 || root >= call.peers.size)
        sf_peers_fail(&call.peers, SAMEFOLD_ERROR_ARGUMENT,
                      "root is not a rank of the communicator");
    return reduce(&call, root);
}

samefold_status samefold_mpi_allreduce(samefold_context *context, const samefold_problem *problem,
                                       MPI_Comm communicator, void *stream)
{
    reduction call = {.context = context, .problem = problem, .stream = stream};
    const samefold_status status = sf_peers_join(&call.peers, communicator);
    return status == SAMEFOLD_OK ? reduce(&call, EVERY_RANK) : status;
}
