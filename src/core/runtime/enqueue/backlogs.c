#include "core/runtime/enqueue/backlogs.h"

#include <stdlib.h>

#include "core/runtime/enqueue/backlog.h"

typedef struct known_stream {
    struct known_stream *next;
    uint64_t id;
    int users; /* The threads that are inside a call on it. */
    sf_backlog *backlog;
} known_stream;

struct sf_backlogs {
    samefold_context *context;
    sf_readback readback;
    pthread_mutex_t mutex; /* Guards the list. Never held to plan, to launch or to wait. */
    known_stream *streams; /* The most recently used first. */
};

samefold_status sf_backlogs_create(samefold_context *context, sf_backlogs **backlogs)
{
    sf_backlogs *made = malloc(sizeof *made);
    if (!made)
        return SF_OUT_OF_HOST_MEMORY();
    *made = (sf_backlogs){.context = context,
                          .readback = SF_READBACK_INITIALIZER(context),
                          .mutex = PTHREAD_MUTEX_INITIALIZER};
    *backlogs = made;
    return SAMEFOLD_OK;
}

static void forget(known_stream **link)
{
    known_stream *known = *link;
    *link = known->next;
    sf_backlog_destroy(known->backlog);
    free(known);
}

void sf_backlogs_clear(sf_backlogs *backlogs)
{
    while (backlogs->streams)
        forget(&backlogs->streams);
}

void sf_backlogs_destroy(sf_backlogs *backlogs)
{
    if (!backlogs)
        return;
    sf_backlogs_clear(backlogs);
    sf_readback_free(&backlogs->readback);
    pthread_mutex_destroy(&backlogs->mutex);
    free(backlogs);
}

/* ---- Keeping within the bounds --------------------------------------------------------------- */

/* A backlog that is in use is passed over, until a later turn. */
static void trim(sf_backlogs *backlogs, int64_t byte_limit)
{
    pthread_mutex_lock(&backlogs->mutex);
    int count = 0;
    int64_t bytes = 0;
    for (known_stream **link = &backlogs->streams; *link;) {
        known_stream *known = *link;
        if (known->users == 0) {
            const bool too_many = count >= SF_BACKLOG_LIMIT;
            if (too_many)
                sf_backlog_retire_plans(known->backlog);
            const int64_t size = sf_backlog_tidy(known->backlog, too_many);
            bytes += bytes + size > byte_limit ? sf_backlog_tidy(known->backlog, true) : size;
            if (sf_backlog_is_empty(known->backlog)) {
                forget(link);
                continue;
            }
        }
        count++;
        link = &known->next;
    }
    pthread_mutex_unlock(&backlogs->mutex);
}

/* Reading a retired plan's errors sets the message, which a failed call still needs. */
static void trim_after_failure(sf_backlogs *backlogs, int64_t byte_limit)
{
    sf_text cause = {0};
    sf_text_add(&cause, samefold_error_message());
    if (!cause.failed) {
        trim(backlogs, byte_limit);
        sf_set_message("%s", cause.data);
    }
    sf_text_free(&cause);
}

void sf_backlogs_free_scratch(sf_backlogs *backlogs)
{
    trim_after_failure(backlogs, 0);
}

/* ---- Calls ----------------------------------------------------------------------------------- */

/* Takes the stream with this id out of the list, or else makes one. NULL is a lack of memory. */
static known_stream *take(sf_backlogs *backlogs, uint64_t id)
{
    for (known_stream **link = &backlogs->streams; *link; link = &(*link)->next) {
        known_stream *known = *link;
        if (known->id == id) {
            *link = known->next;
            return known;
        }
    }
    known_stream *made = malloc(sizeof *made);
    sf_backlog *backlog = made ? sf_backlog_create(backlogs->context, &backlogs->readback) : NULL;
    if (!backlog) {
        free(made);
        return NULL;
    }
    *made = (known_stream){.id = id, .backlog = backlog};
    return made;
}

static samefold_status enter(sf_backlogs *backlogs, void *stream, known_stream **entered)
{
    const samefold_context *context = backlogs->context;
    uint64_t id = 0;
    SF_TRY(context->backend->identify_stream(context->device, stream, &id));
    pthread_mutex_lock(&backlogs->mutex);
    known_stream *known = take(backlogs, id);
    if (known) {
        known->users++;
        known->next = backlogs->streams;
        backlogs->streams = known;
    }
    pthread_mutex_unlock(&backlogs->mutex);
    *entered = known;
    return known ? SAMEFOLD_OK : SF_OUT_OF_HOST_MEMORY();
}

/* Returns `status`, with its message. */
static samefold_status leave(sf_backlogs *backlogs, known_stream *known, bool trims,
                             samefold_status status)
{
    pthread_mutex_lock(&backlogs->mutex);
    known->users--;
    pthread_mutex_unlock(&backlogs->mutex);
    if (status != SAMEFOLD_OK)
        trim_after_failure(backlogs, SF_BACKLOG_BYTES);
    else if (trims)
        trim(backlogs, SF_BACKLOG_BYTES);
    return status;
}

samefold_status sf_backlogs_enqueue(sf_backlogs *backlogs, const sf_problem *problem,
                                    const sf_place *places, void *stream)
{
    known_stream *known;
    SF_TRY(enter(backlogs, stream, &known));
    bool grew = false;
    const samefold_status status =
        sf_backlog_enqueue(known->backlog, problem, places, stream, &grew);
    return leave(backlogs, known, grew, status);
}

samefold_status sf_backlogs_wait(sf_backlogs *backlogs, void *stream)
{
    known_stream *known;
    SF_TRY(enter(backlogs, stream, &known));
    return leave(backlogs, known, true, sf_backlog_wait(known->backlog, stream));
}
