/* A call on a thread of the library's own, whose status and message come back to the caller. */
#ifndef SF_TASK_H
#define SF_TASK_H

#include <pthread.h>

#include "core/base/text.h"

/* Start with zeros, and set the first three fields. */
typedef struct sf_task {
    samefold_status (*run)(void *argument);
    void *argument;
    size_t stack_size; /* In bytes; 0 for the system's default. */

    pthread_t thread;
    samefold_status status;
    sf_text message;
} sf_task;

/* Returns false if the system has no room for the thread. */
bool sf_task_start(sf_task *task);

/* Waits for a task that has started. If it failed, its message becomes this thread's. */
samefold_status sf_task_finish(sf_task *task);

#endif
