/* What each command does with a parsed request. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "../jobs/job.h"

void print_help(cli_command topic);

outcome run_devices(const cli_request *request);
outcome run_check(const cli_request *request);
outcome run_bench_cases(const cli_request *request);

/* Parts of check's report: an object, and two arrays. None ends its line. */
void print_json_device(const samefold_device_info *device, bool chosen);
void print_json_unusable_devices(bool try_each);
void print_json_speeds(samefold_context *context);

/* These three work on the request's job. */
typedef outcome job_command(cli_job *job, const cli_request *request, samefold_context *context);
job_command run_computation, run_explain, run_bench;

#endif
