#include "core/host/task.h"

static void *run_task(void *argument)
{
    sf_task *task = argument;
    task->status = task->run(task->argument);
    if (task->status != SAMEFOLD_OK)
        sf_text_add(&task->message, samefold_error_message());
    return NULL;
}

bool sf_task_start(sf_task *task)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started =
        (task->stack_size == 0 || pthread_attr_setstacksize(&attributes, task->stack_size) == 0) &&
        pthread_create(&task->thread, &attributes, run_task, task) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

samefold_status sf_task_finish(sf_task *task)
{
    pthread_join(task->thread, NULL);
    if (task->status == SAMEFOLD_OK)
        return SAMEFOLD_OK;
    const samefold_status status = task->message.failed
                                       ? SF_OUT_OF_HOST_MEMORY()
                                       : SF_FAIL(task->status, "%s", task->message.data);
    sf_text_free(&task->message);
    return status;
}
