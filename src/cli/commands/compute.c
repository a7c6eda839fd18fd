/* reduce, map, scan and select. */
#include "../arrays/elements.h"
#include "../arrays/writer.h"
#include "commands.h"

static outcome compute(cli_job *job, samefold_context *context)
{
    TRY(job_make_inputs(job, context));
    if (job->problem.count)
        TRY(array_allocate(&job->count));
    TRY_LIBRARY(samefold_compute(context, &job->problem, NULL));
    job_trim_output(job);
    return DONE;
}

static outcome compute_into_file(cli_job *job, samefold_context *context, cli_writer *file,
                                 const char *path)
{
    TRY(writer_open(file, path, &job->output));
    TRY(compute(job, context));
    return writer_commit(file, &job->output);
}

outcome run_computation(cli_job *job, const cli_request *request, samefold_context *context)
{
    const char *path = request->options[OPTION_OUTPUT];
    if (path) {
        cli_writer file;
        const outcome result = compute_into_file(job, context, &file, path);
        writer_close(&file);
        return result;
    }
    TRY(array_allocate(&job->output));
    TRY(compute(job, context));
    array_print(&job->output, stdout);
    return DONE;
}
