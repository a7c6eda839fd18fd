/* Shares a node's GPUs among its ranks. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "mpi/peers.h"
#include "samefold_mpi.h"

/* What the ids of the devices that `request` allows start with, or NULL if it leaves no choice. */
static const char *id_prefix(const char *request)
{
    if (!request || !*request || strcasecmp(request, "auto") == 0)
        return "";
    if (strcasecmp(request, "cuda") == 0)
        return "cuda:";
    if (strcasecmp(request, "opencl") == 0 || strcasecmp(request, "opencl:gpu") == 0)
        return "opencl:";
    return NULL;
}

/* Counts the usable GPUs of the first backend that has any, and gives the one numbered `wanted`. A
 * later backend would list the same GPUs again. */
static int list_gpus(const char *prefix, int wanted, samefold_device_info *chosen)
{
    samefold_device_info info = {.struct_size = sizeof info};
    char backend[sizeof info.id] = "";
    int count = 0;
    for (uint32_t position = 0; samefold_device_describe(position, &info) == SAMEFOLD_OK;
         position++) {
        if (!(info.flags & SAMEFOLD_DEVICE_GPU) || info.problem[0] ||
            strncmp(info.id, prefix, strlen(prefix)) != 0)
            continue;
        if (count == 0) {
            memcpy(backend, info.id, strcspn(info.id, ":"));
            prefix = backend;
        }
        if (count++ == wanted)
            *chosen = info;
    }
    return count;
}

static int local_rank(sf_peers *peers)
{
    MPI_Comm node;
    int rank = 0;
    if (sf_peers_check_mpi(peers, MPI_Comm_split_type(peers->communicator, MPI_COMM_TYPE_SHARED, 0,
                                                      MPI_INFO_NULL, &node))) {
        MPI_Comm_rank(node, &rank);
        MPI_Comm_free(&node);
    }
    return rank;
}

static samefold_status open_in_turn(const samefold_context_options *options, int turn,
                                    samefold_context **context)
{
    samefold_context_options ours = {.struct_size = sizeof ours};
    if (options && options->struct_size < offsetof(samefold_context_options, cache_directory))
        return samefold_context_create(options, context); /* Which says what is wrong. */
    if (options) {
        const uint32_t size =
            options->struct_size < sizeof ours ? options->struct_size : sizeof ours;
        memcpy(&ours, options, size);
        ours.struct_size = size;
    }

    const char *prefix = id_prefix(ours.device ? ours.device : getenv("SAMEFOLD_BACKEND"));
    samefold_device_info gpu = {0};
    const int count = prefix ? list_gpus(prefix, -1, &gpu) : 0;
    if (count > 0 && list_gpus(prefix, turn % count, &gpu) == count)
        ours.device = gpu.id;
    return samefold_context_create(&ours, context);
}

samefold_status samefold_mpi_context_create(const samefold_context_options *options,
                                            MPI_Comm communicator, samefold_context **context)
{
    if (context)
        *context = NULL;
    sf_peers peers;
    samefold_status status = sf_peers_join(&peers, communicator);
    if (status != SAMEFOLD_OK)
        return status;
    sf_peers_check(&peers, open_in_turn(options, local_rank(&peers), context));
    status = sf_peers_agree(&peers);
    if (status != SAMEFOLD_OK && context) {
        samefold_context_destroy(*context);
        *context = NULL;
    }
    return status;
}
