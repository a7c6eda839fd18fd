/* A context's backlogs, one for each stream that it has enqueued on. Thread-safe. */
#ifndef SF_BACKLOGS_H
#define SF_BACKLOGS_H

#include "core/runtime/context.h"

typedef struct sf_backlogs sf_backlogs;

/* Beyond either bound, the least recently used give up what their work in flight does not need. */
enum {
    SF_BACKLOG_LIMIT = 64,
    SF_BACKLOG_BYTES = 512 << 20 /* Of scratch, in all. */
};

samefold_status sf_backlogs_create(samefold_context *context, sf_backlogs **backlogs);
/* These two wait for all that was enqueued, and no other thread may be using the backlogs. The
 * second accepts NULL. */
void sf_backlogs_clear(sf_backlogs *backlogs);
void sf_backlogs_destroy(sf_backlogs *backlogs);

/* sf_backlog_enqueue() and sf_backlog_wait(), on the stream's backlog. */
samefold_status sf_backlogs_enqueue(sf_backlogs *backlogs, const sf_problem *problem,
                                    const sf_place *places, void *stream);
samefold_status sf_backlogs_wait(sf_backlogs *backlogs, void *stream);

/* Frees the scratch of every stream whose work has finished. It leaves the error message alone. */
void sf_backlogs_free_scratch(sf_backlogs *backlogs);

#endif
