/* The ranks of one collective call, and how they exchange partials and failures. */
#ifndef SF_MPI_TEAM_H
#define SF_MPI_TEAM_H

#include <mpi.h>
#include <stdbool.h>

#include "samefold_partial.h"

enum { SF_TEAM_MESSAGE_SIZE = 4000 };

/* A rank that has failed goes on sending and receiving, so that no other rank is left waiting. */
typedef struct sf_team {
    MPI_Comm communicator; /* A private duplicate of the caller's, which returns its errors. */
    int rank;
    int size;
    samefold_status status; /* This rank's first failure. */
    char message[SF_TEAM_MESSAGE_SIZE];
} sf_team;

/* If this fails there is no team, and nothing else may be called. */
samefold_status sf_team_join(sf_team *team, MPI_Comm communicator);

/* Returns this rank's status, and makes its message the thread's. */
samefold_status sf_team_report(const sf_team *team);

/* Likewise, after it gives every rank the failure of the lowest rank that has one. */
samefold_status sf_team_agree(sf_team *team);

/* These keep a failure unless there is an earlier one. Both checks say whether the call succeeded.
 */
void sf_team_fail(sf_team *team, samefold_status status, const char *message);
bool sf_team_check(sf_team *team, samefold_status status);
bool sf_team_check_mpi(sf_team *team, int code);

/* A partial of size 0 stands for a failure, on this rank or on one before it. Received partials are
 * for free(). Their count is returned, and there must be room for as many as were sent. */
void sf_team_send(sf_team *team, const samefold_partial *partials, uint32_t count, int target);
uint32_t sf_team_receive(sf_team *team, int source, samefold_partial *partials);
/* Rank 0 sends `partial`, and gets a partial of size 0. The others receive. */
samefold_partial sf_team_broadcast(sf_team *team, const samefold_partial *partial);

/* Copies rank 0's bytes over the others'. */
void sf_team_share(sf_team *team, void *bytes, uint64_t size);

#endif
