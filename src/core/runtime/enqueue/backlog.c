#include "core/runtime/enqueue/backlog.h"

#include <stdlib.h>

#include "core/base/log.h"
#include "core/base/numbers.h"
#include "core/runtime/plan/data_errors.h"
#include "core/runtime/plan/plan.h"

/* A plan, or else a scratch that was outgrown. */
typedef struct entry {
    struct entry *next;
    samefold_plan *plan; /* It has no scratch. */
    sf_text key;         /* Empty once it is retired. */
    sf_buffer scratch;
    void *event; /* The end of the last work that uses it; NULL if there has been none. */

    bool record_cleared; /* A new error record holds anything until then. */
    /* The number of the earliest call whose errors the record may hold; 0 if there is none. */
    int64_t first_unread;
    const void *copy; /* Of a retired plan's record, on its way to the host. */
} entry;

/* The data error of the earliest call, among those seen so far. */
typedef struct first_error {
    int64_t call; /* 0 if there is none. */
    sf_text message;
} first_error;

struct sf_backlog {
    samefold_context *context;
    sf_readback *readback;

    /* Guards the rest, and keeps one call's launches together, as the shared scratch needs. It is
     * not held to plan or to wait. */
    pthread_mutex_t mutex;
    int64_t call_count;
    sf_buffer scratch;
    entry *plans;   /* The most recently used first. */
    entry *retired; /* The oldest first. */
    entry **retired_end;
    first_error error; /* Among the plans that have been freed. */
};

/* ---- Entries --------------------------------------------------------------------------------- */

static bool has_finished(const sf_backlog *backlog, const entry *item)
{
    const samefold_context *context = backlog->context;
    return !item->event || context->backend->has_finished(context->device, item->event);
}

static void end_copy(const sf_backlog *backlog, entry *item)
{
    if (item->copy)
        sf_readback_end(backlog->readback, item->copy);
    item->copy = NULL;
}

/* Its work must have finished. */
static void destroy_entry(const sf_backlog *backlog, entry *item)
{
    const samefold_context *context = backlog->context;
    end_copy(backlog, item);
    if (item->event)
        context->backend->release_event(context->device, item->event);
    sf_buffer_release(&item->scratch, context);
    samefold_plan_destroy(item->plan);
    sf_text_free(&item->key);
    free(item);
}

static void push(entry **list, entry *item)
{
    item->next = *list;
    *list = item;
}

static entry *pop(entry **list)
{
    entry *item = *list;
    *list = item->next;
    return item;
}

/* Keeps the thread's message, if it is a data error's and no earlier call has one. */
static void note_error(first_error *error, int64_t call, samefold_status status)
{
    if (status != SAMEFOLD_ERROR_DATA || (error->call != 0 && error->call < call))
        return;
    error->call = call;
    sf_text_free(&error->message);
    sf_text_add(&error->message, samefold_error_message());
}

/* ---- Retiring -------------------------------------------------------------------------------- */

static void retire(sf_backlog *backlog, entry *item)
{
    sf_text_free(&item->key);
    push(backlog->retired_end, item);
    backlog->retired_end = &item->next;
}

static void retire_plans_beyond(sf_backlog *backlog, int limit)
{
    entry **link = &backlog->plans;
    for (int i = 0; i < limit && *link; i++)
        link = &(*link)->next;
    while (*link)
        retire(backlog, pop(link));
}

/* A plan with unread errors takes two visits: the first starts to copy its record, and a later one
 * reads the copy. It stops at the first work in flight, since the rest is younger. */
static void free_retired(sf_backlog *backlog)
{
    entry **link = &backlog->retired;
    while (*link && has_finished(backlog, *link)) {
        entry *item = *link;
        if (item->first_unread != 0 && !item->copy) {
            item->copy =
                sf_readback_begin(backlog->readback, item->plan->workspace.errors, &item->event);
            if (!item->copy)
                return;
            link = &item->next;
            continue;
        }
        if (item->copy)
            note_error(&backlog->error, item->first_unread,
                       sf_data_errors_report(&item->plan->problem, item->copy));
        destroy_entry(backlog, pop(link));
    }
    if (!*link)
        backlog->retired_end = link;
}

void sf_backlog_retire_plans(sf_backlog *backlog)
{
    retire_plans_beyond(backlog, 0);
}

static bool all_finished(const sf_backlog *backlog, const entry *list)
{
    while (list && has_finished(backlog, list))
        list = list->next;
    return !list;
}

int64_t sf_backlog_tidy(sf_backlog *backlog, bool scratch_too)
{
    if (scratch_too && backlog->scratch.capacity > 0 && all_finished(backlog, backlog->plans) &&
        all_finished(backlog, backlog->retired))
        sf_buffer_release(&backlog->scratch, backlog->context);
    free_retired(backlog);
    return backlog->scratch.capacity;
}

bool sf_backlog_is_empty(const sf_backlog *backlog)
{
    return !backlog->plans && !backlog->retired && backlog->scratch.capacity == 0 &&
           backlog->error.call == 0;
}

/* ---- Enqueueing ------------------------------------------------------------------------------ */

static entry *take_plan(sf_backlog *backlog, const sf_text *key)
{
    for (entry **link = &backlog->plans; *link; link = &(*link)->next) {
        if (sf_text_equal(&(*link)->key, key)) {
            sf_log("plan: found in the cache");
            return pop(link);
        }
    }
    return NULL;
}

/* If it succeeds it takes over the key, which it leaves empty. */
static samefold_status make_plan(const sf_backlog *backlog, const sf_problem *problem, sf_text *key,
                                 entry **made)
{
    samefold_context *context = backlog->context;
    entry *item = calloc(1, sizeof *item);
    if (!item)
        return SF_OUT_OF_HOST_MEMORY();
    samefold_status status = sf_plan_create_without_memory(context, problem, &item->plan);
    if (status == SAMEFOLD_OK && item->plan->routine.recipe.reports_errors)
        status = context->backend->allocate_own(context->device, SF_ERROR_RECORD_SIZE, NULL,
                                                &item->plan->workspace.errors);
    if (status != SAMEFOLD_OK) {
        destroy_entry(backlog, item);
        return status;
    }
    item->key = *key;
    *key = (sf_text){0};
    *made = item;
    return SAMEFOLD_OK;
}

/* It at least doubles, so that all the outgrown ones in flight take less than the newest. */
static samefold_status grow_scratch(sf_backlog *backlog, int64_t needed, void *stream)
{
    const samefold_context *context = backlog->context;
    const int64_t doubled =
        sf_min(2 * backlog->scratch.capacity, context->capabilities.largest_buffer);
    if (backlog->scratch.capacity > 0) {
        entry *outgrown = calloc(1, sizeof *outgrown);
        if (!outgrown)
            return SF_OUT_OF_HOST_MEMORY();
        retire(backlog, outgrown);
        SF_TRY(context->backend->mark(context->device, stream, &outgrown->event));
        outgrown->scratch = backlog->scratch;
        backlog->scratch = (sf_buffer){0};
    }
    return sf_buffer_reserve(&backlog->scratch, context, sf_max(needed, doubled));
}

static samefold_status launch(sf_backlog *backlog, entry *item, const sf_problem *problem,
                              const sf_place *places, void *stream)
{
    const samefold_plan *plan = item->plan;
    const sf_workspace workspace = {.scratch = backlog->scratch.handle,
                                    .errors = plan->workspace.errors};
    backlog->call_count++;
    if (workspace.errors) {
        if (!item->record_cleared)
            SF_TRY(sf_readback_clear(backlog->readback, workspace.errors, stream));
        item->record_cleared = true;
        if (item->first_unread == 0)
            item->first_unread = backlog->call_count;
    }
    return sf_routine_enqueue(&plan->routine, backlog->context, problem, places, &workspace,
                              stream);
}

/* Work that no event covers could be freed while in flight, so a failure waits for the stream. It
 * also covers a call that failed between two of its launches. */
static samefold_status run(sf_backlog *backlog, entry *item, const sf_problem *problem,
                           const sf_place *places, void *stream)
{
    const samefold_context *context = backlog->context;
    samefold_status status = launch(backlog, item, problem, places, stream);
    if (status == SAMEFOLD_OK)
        status = context->backend->mark(context->device, stream, &item->event);
    return status == SAMEFOLD_OK ? status : sf_settle(context, stream, status);
}

static samefold_status enqueue(sf_backlog *backlog, const sf_problem *problem, sf_text *key,
                               const sf_place *places, void *stream, bool *grew)
{
    free_retired(backlog);
    entry *item = take_plan(backlog, key);
    if (!item) {
        *grew = true;
        pthread_mutex_unlock(&backlog->mutex);
        const samefold_status status = make_plan(backlog, problem, key, &item);
        pthread_mutex_lock(&backlog->mutex);
        SF_TRY(status);
        retire_plans_beyond(backlog, SF_BACKLOG_PLAN_LIMIT - 1);
    }
    push(&backlog->plans, item);

    const int64_t needed = item->plan->routine.recipe.scratch_size;
    if (needed > backlog->scratch.capacity) {
        *grew = true;
        SF_TRY(grow_scratch(backlog, needed, stream));
    }
    return run(backlog, item, problem, places, stream);
}

samefold_status sf_backlog_enqueue(sf_backlog *backlog, const sf_problem *problem,
                                   const sf_place *places, void *stream, bool *grew)
{
    sf_text key = {0};
    sf_problem_key(problem, &key);
    pthread_mutex_lock(&backlog->mutex);
    const samefold_status status = key.failed
                                       ? SF_OUT_OF_HOST_MEMORY()
                                       : enqueue(backlog, problem, &key, places, stream, grew);
    pthread_mutex_unlock(&backlog->mutex);
    sf_text_free(&key);
    return status;
}

/* ---- Waiting --------------------------------------------------------------------------------- */

/* Moves the entries that may hold errors to `unread`. Returns the new end of the list. */
static entry **take_unread(entry **list, entry **unread)
{
    while (*list) {
        if ((*list)->first_unread != 0)
            push(unread, pop(list));
        else
            list = &(*list)->next;
    }
    return list;
}

static samefold_status collect(const sf_backlog *backlog, entry *unread, void *stream,
                               first_error *error)
{
    /* Other streams need the room of these copies, so they go before the long wait. */
    const samefold_context *context = backlog->context;
    for (entry *item = unread; item; item = item->next) {
        if (item->copy)
            SF_TRY(context->backend->wait_event(context->device, item->event));
        end_copy(backlog, item);
    }
    if (!unread)
        return context->backend->wait(context->device, stream);

    for (entry *item = unread; item; item = item->next) {
        const samefold_status status = samefold_plan_wait(item->plan, stream);
        if (status != SAMEFOLD_OK && status != SAMEFOLD_ERROR_DATA)
            return status;
        note_error(error, item->first_unread, status);
        item->first_unread = 0;
    }
    return SAMEFOLD_OK;
}

/* The plans whose records it reads are out of the backlog meanwhile, so that other threads can go
 * on enqueueing, and add no error to a record that is about to be cleared. */
samefold_status sf_backlog_wait(sf_backlog *backlog, void *stream)
{
    entry *unread = NULL;
    pthread_mutex_lock(&backlog->mutex);
    take_unread(&backlog->plans, &unread);
    backlog->retired_end = take_unread(&backlog->retired, &unread);
    first_error error = backlog->error;
    backlog->error = (first_error){0};
    pthread_mutex_unlock(&backlog->mutex);

    samefold_status status = collect(backlog, unread, stream, &error);

    pthread_mutex_lock(&backlog->mutex);
    while (unread) {
        entry *item = pop(&unread);
        if (item->key.length > 0)
            push(&backlog->plans, item);
        else
            retire(backlog, item);
    }
    retire_plans_beyond(backlog, SF_BACKLOG_PLAN_LIMIT);
    pthread_mutex_unlock(&backlog->mutex);

    if (status == SAMEFOLD_OK && error.call != 0)
        status = SF_FAIL(SAMEFOLD_ERROR_DATA, "%s",
                         error.message.failed ? "a value was out of range" : error.message.data);
    sf_text_free(&error.message);
    return status;
}

/* ---- Making and destroying ------------------------------------------------------------------- */

sf_backlog *sf_backlog_create(samefold_context *context, sf_readback *readback)
{
    sf_backlog *made = malloc(sizeof *made);
    if (made)
        *made = (sf_backlog){.context = context,
                             .readback = readback,
                             .mutex = PTHREAD_MUTEX_INITIALIZER,
                             .retired_end = &made->retired};
    return made;
}

void sf_backlog_destroy(sf_backlog *backlog)
{
    const samefold_context *context = backlog->context;
    sf_backlog_retire_plans(backlog);
    while (backlog->retired) {
        entry *item = pop(&backlog->retired);
        if (item->event)
            (void)context->backend->wait_event(context->device, item->event);
        destroy_entry(backlog, item);
    }
    sf_buffer_release(&backlog->scratch, context);
    sf_text_free(&backlog->error.message);
    pthread_mutex_destroy(&backlog->mutex);
    free(backlog);
}
