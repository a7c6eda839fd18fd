/* Any arguments, one to a line, are either refused with a message or give a job with an output. */
#include <string.h>

#include "cli/jobs/job.h"
#include "fuzz.h"

enum { MAX_ARGUMENTS = 64 };

/* A job opens the files that it names, and standard input or a device might never end. */
static bool may_block(const char *argument)
{
    return strchr(argument, '/') || strstr(argument, "-:") || argument[strlen(argument) - 1] == '-';
}

static outcome open_job(const cli_request *request)
{
    cli_job job;
    const outcome result = job_open(&job, request);
    if (result == DONE)
        REQUIRE(samefold_type_name(job.output.view.type) && job.problem.rank <= SAMEFOLD_MAX_RANK);
    job_close(&job);
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup(size ? (const char *)data : "", size);
    REQUIRE(text);
    char *arguments[MAX_ARGUMENTS];
    int count = 0;
    bool safe = true;
    for (char *next = strtok(text, "\n"); next && count < MAX_ARGUMENTS;
         next = strtok(NULL, "\n")) {
        arguments[count++] = next;
        safe &= !may_block(next);
    }

    failure_set_message("%s", "");
    cli_request request;
    outcome result = request_parse(&request, count, arguments);
    if (result == DONE && safe && request.computation && !request.options[OPTION_HELP] &&
        !request.options[OPTION_VERSION])
        result = open_job(&request);
    REQUIRE(result == DONE || *failure_message());
    free(text);
    return 0;
}
