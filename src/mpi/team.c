#include "mpi/team.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Failures -------------------------------------------------------------------------------- */

void sf_team_fail(sf_team *team, samefold_status status, const char *message)
{
    if (team->status != SAMEFOLD_OK)
        return;
    team->status = status;
    snprintf(team->message, sizeof team->message, "rank %d: %s", team->rank, message);
}

bool sf_team_check(sf_team *team, samefold_status status)
{
    if (status != SAMEFOLD_OK)
        sf_team_fail(team, status, samefold_error_message());
    return status == SAMEFOLD_OK;
}

bool sf_team_check_mpi(sf_team *team, int code)
{
    if (code == MPI_SUCCESS)
        return true;
    char cause[MPI_MAX_ERROR_STRING] = "MPI failed";
    int length;
    MPI_Error_string(code, cause, &length);
    sf_team_fail(team, SAMEFOLD_ERROR_DEVICE, cause);
    return false;
}

samefold_status sf_team_report(const sf_team *team)
{
    if (team->status != SAMEFOLD_OK)
        samefold_error_set_message(team->message);
    return team->status;
}

samefold_status sf_team_agree(sf_team *team)
{
    int first = team->status == SAMEFOLD_OK ? INT_MAX : team->rank;
    MPI_Comm all = team->communicator;
    if (!sf_team_check_mpi(team, MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, all)) ||
        first == INT_MAX)
        return sf_team_report(team);

    int status = (int)team->status;
    if (sf_team_check_mpi(team, MPI_Bcast(&status, 1, MPI_INT, first, all)) &&
        sf_team_check_mpi(team,
                          MPI_Bcast(team->message, sizeof team->message, MPI_CHAR, first, all)))
        team->status = (samefold_status)status;
    return sf_team_report(team);
}

/* ---- The private communicator, kept as an attribute of the caller's -------------------------- */

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static int key = MPI_KEYVAL_INVALID;

/* The attribute holds the handle in its integer form, which needs no memory of its own. */
static MPI_Comm duplicate_in(void *attribute)
{
    return MPI_Comm_f2c((MPI_Fint)(intptr_t)attribute);
}

static int free_duplicate(MPI_Comm original, int own_key, void *attribute, void *unused)
{
    (void)original;
    (void)own_key;
    (void)unused;
    MPI_Comm duplicate = duplicate_in(attribute);
    return MPI_Comm_free(&duplicate);
}

static void create_key(void)
{
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_duplicate, &key, NULL);
}

static int find_duplicate(MPI_Comm original, MPI_Comm *duplicate)
{
    pthread_once(&key_once, create_key);
    void *attribute = NULL;
    int found = 0;
    int code = MPI_Comm_get_attr(original, key, (void *)&attribute, &found);
    if (found) {
        *duplicate = duplicate_in(attribute);
        return code;
    }
    if (code == MPI_SUCCESS)
        code = MPI_Comm_dup(original, duplicate);
    if (code == MPI_SUCCESS)
        code = MPI_Comm_set_errhandler(*duplicate, MPI_ERRORS_RETURN);
    if (code == MPI_SUCCESS)
        code = MPI_Comm_set_attr(original, key, (void *)(intptr_t)MPI_Comm_c2f(*duplicate));
    return code;
}

/* What is wrong with the communicator, or NULL. MPI itself would abort on these. */
static const char *misuse(MPI_Comm communicator)
{
    int initialized = 0;
    int finalized = 0;
    int is_inter = 0;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    if (!initialized || finalized)
        return "MPI is not running: call this between MPI_Init and MPI_Finalize";
    if (communicator == MPI_COMM_NULL)
        return "the communicator is MPI_COMM_NULL";
    MPI_Comm_test_inter(communicator, &is_inter);
    return is_inter ? "the communicator is an intercommunicator" : NULL;
}

samefold_status sf_team_join(sf_team *team, MPI_Comm communicator)
{
    const char *problem = misuse(communicator);
    if (problem) {
        samefold_error_set_message(problem);
        return SAMEFOLD_ERROR_ARGUMENT;
    }
    *team = (sf_team){.status = SAMEFOLD_OK};
    sf_team_check_mpi(team, MPI_Comm_rank(communicator, &team->rank));
    sf_team_check_mpi(team, MPI_Comm_size(communicator, &team->size));
    sf_team_check_mpi(team, find_duplicate(communicator, &team->communicator));
    return sf_team_report(team);
}

/* ---- Partials -------------------------------------------------------------------------------- */

/* A partial travels in pieces, so that MPI's int counts suffice, and so that a rank with no memory
 * for it can still take it off the network. */
enum { PIECE_SIZE = 1 << 20 };
static char discarded[PIECE_SIZE];

typedef enum direction { SEND, RECEIVE, BROADCAST } direction;

static bool move(sf_team *team, direction way, int peer, void *bytes, int size)
{
    MPI_Comm all = team->communicator;
    if (way == SEND)
        return sf_team_check_mpi(team, MPI_Send(bytes, size, MPI_BYTE, peer, 0, all));
    if (way == RECEIVE)
        return sf_team_check_mpi(team,
                                 MPI_Recv(bytes, size, MPI_BYTE, peer, 0, all, MPI_STATUS_IGNORE));
    return sf_team_check_mpi(team, MPI_Bcast(bytes, size, MPI_BYTE, peer, all));
}

static bool move_pieces(sf_team *team, direction way, int peer, samefold_partial partial)
{
    for (uint64_t done = 0; done < partial.size; done += PIECE_SIZE) {
        const uint64_t size = partial.size - done < PIECE_SIZE ? partial.size - done : PIECE_SIZE;
        char *piece = partial.bytes ? (char *)partial.bytes + done : discarded;
        if (!move(team, way, peer, piece, (int)size))
            return false;
    }
    return true;
}

static void give(sf_team *team, direction way, int peer, samefold_partial partial)
{
    if (move(team, way, peer, &partial.size, sizeof partial.size))
        move_pieces(team, way, peer, partial);
}

static samefold_partial take(sf_team *team, direction way, int peer)
{
    samefold_partial partial = {0};
    if (!move(team, way, peer, &partial.size, sizeof partial.size) || partial.size == 0)
        return (samefold_partial){0};
    partial.bytes = malloc(partial.size);
    if (!partial.bytes)
        sf_team_fail(team, SAMEFOLD_ERROR_MEMORY, "the host is out of memory");
    if (move_pieces(team, way, peer, partial) && partial.bytes)
        return partial;
    free(partial.bytes);
    return (samefold_partial){0};
}

void sf_team_send(sf_team *team, const samefold_partial *partials, uint32_t count, int target)
{
    if (move(team, SEND, target, &count, sizeof count))
        for (uint32_t i = 0; i < count; i++)
            give(team, SEND, target, partials[i]);
}

uint32_t sf_team_receive(sf_team *team, int source, samefold_partial *partials)
{
    uint32_t count = 0;
    if (!move(team, RECEIVE, source, &count, sizeof count)) {
        partials[0] = (samefold_partial){0};
        return 1;
    }
    for (uint32_t i = 0; i < count; i++)
        partials[i] = take(team, RECEIVE, source);
    return count;
}

samefold_partial sf_team_broadcast(sf_team *team, const samefold_partial *partial)
{
    if (team->rank != 0)
        return take(team, BROADCAST, 0);
    give(team, BROADCAST, 0, *partial);
    return (samefold_partial){0};
}

void sf_team_share(sf_team *team, void *bytes, uint64_t size)
{
    move_pieces(team, BROADCAST, 0, (samefold_partial){bytes, size});
}
