/* A backlog is what samefold_enqueue() keeps for one of the caller's streams: cached plans, one
 * scratch buffer that they all share, and the data errors that have not been collected.
 *
 * The stream runs one call after another, so a call may use the scratch while earlier ones are in
 * flight. A plan that leaves the cache, or a scratch that is outgrown, is retired: it is freed once
 * an event shows that its work has finished. The caller may destroy the stream between calls, so
 * only its id and those events are kept. */
#ifndef SF_BACKLOG_H
#define SF_BACKLOG_H

#include "core/runtime/enqueue/readback.h"

typedef struct sf_backlog sf_backlog;

/* Beyond this, a backlog retires its least recently used plan. */
enum { SF_BACKLOG_PLAN_LIMIT = 64 };

/* Gives NULL if the host is out of memory. */
sf_backlog *sf_backlog_create(samefold_context *context, sf_readback *readback);
/* Waits for its work first, and discards its data errors. */
void sf_backlog_destroy(sf_backlog *backlog);

/* ---- Any number of threads may call these two at once, with the backlog's stream ------------- */

/* `places` are all on the device. Sets `*grew` if it had to make a plan or a scratch. */
samefold_status sf_backlog_enqueue(sf_backlog *backlog, const sf_problem *problem,
                                   const sf_place *places, void *stream, bool *grew);

/* samefold_wait(). */
samefold_status sf_backlog_wait(sf_backlog *backlog, void *stream);

/* ---- These are for a backlog that no other thread is using. They never wait. ----------------- */

void sf_backlog_retire_plans(sf_backlog *backlog);

/* Frees what is retired and finished. If `scratch_too`, also the scratch, once all work has
 * finished. Returns the bytes of scratch that remain. */
int64_t sf_backlog_tidy(sf_backlog *backlog, bool scratch_too);

/* Whether destroying it would lose nothing. */
bool sf_backlog_is_empty(const sf_backlog *backlog);

#endif
