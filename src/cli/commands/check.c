/* The self-test: each case's result against the digest of the host reference's. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../check/cases.h"
#include "../check/digests.h"
#include "../check/report.h"
#include "../parallel.h"
#include "../progress.h"
#include "../words.h"
#include "commands.h"
#include "os/console.h"

enum { CASE_COUNT = LENGTH(check_cases) };
_Static_assert(LENGTH(check_digests) == CASE_COUNT, "build the target check-digests");

typedef struct self_test {
    samefold_context *context;
    samefold_device_info device;
    bool left_out[CASE_COUNT];
    uint64_t wanted_count;
    case_report reports[CASE_COUNT];
    FILE *lines; /* For people. Its lock guards the rest. */
    cli_progress progress;
    uint64_t done_count;
} self_test;

static outcome choose_cases(self_test *self, const char *only)
{
    self->wanted_count = CASE_COUNT;
    if (!only)
        return DONE;
    integer_list numbers;
    if (parse_integers(only, ',', &numbers) != DONE || numbers.length == 0)
        return REFUSE("--only takes 1 to %zu numbers of cases, joined by commas",
                      LENGTH(numbers.items));
    memset(self->left_out, true, sizeof self->left_out);
    self->wanted_count = 0;
    for (int i = 0; i < numbers.length; i++) {
        const int64_t number = numbers.items[i];
        if (number < 1 || number > CASE_COUNT)
            return REFUSE("--only: there is no case %" PRId64 "; they run from 1 to %d", number,
                          CASE_COUNT);
        self->wanted_count += self->left_out[number - 1];
        self->left_out[number - 1] = false;
    }
    return DONE;
}

/* Unless the case matched, it leaves the reason as the failure's message. */
static check_result try_case(const self_test *self, size_t index, check_trial *trial)
{
    if (trial_open(trial, &check_cases[index]) != DONE)
        return FAULTED;
    const samefold_status status = samefold_compute(self->context, &trial->job.problem, NULL);
    const bool matched = outcome_of(status) == DONE && trial_digest(trial) == check_digests[index];
    return trial_judge(trial, self->device.flags, status, matched);
}

/* Each is printed at once, because a faulty driver may crash or hang before the end. */
static void run_case(void *shared, size_t index)
{
    self_test *self = shared;
    if (self->left_out[index])
        return;
    case_report *report = &self->reports[index];
    check_trial trial;
    report->number = (int)index + 1;
    report->command = check_cases[index].command;
    report->result = try_case(self, index, &trial);
    if (report->result != MATCHED)
        snprintf(report->reason, sizeof report->reason, "%s", failure_message());
    job_close(&trial.job);

    sf_os_lock(self->lines);
    progress_erase(&self->progress);
    report_print_case(self->lines, report);
    fflush(self->lines);
    progress_update(&self->progress, ++self->done_count, self->wanted_count);
    sf_os_unlock(self->lines);
}

/* Without a context, the failure's message says why there is none. */
static void print_report(const self_test *self, bool with_speeds)
{
    printf("{\n\"version\": \"%s\",\n\"device\": ", samefold_version());
    if (self->context) {
        print_json_device(&self->device, true);
    } else {
        fputs("null,\n\"error\": ", stdout);
        print_json_string(failure_message());
    }
    fputs(",\n\"unusable\": ", stdout);
    /* A trial that could not be held leaves no verdict, so only another finds out which it was. */
    print_json_unusable_devices(!self->context);
    fputs(",\n", stdout);
    report_print_json(self->reports, CASE_COUNT);
    if (with_speeds) {
        fputs(",\n\"speeds\": ", stdout);
        print_json_speeds(self->context);
    }
    fputs("\n}\n", stdout);
}

static outcome run_cases(self_test *self, const cli_request *request)
{
    const char *only = request->options[OPTION_ONLY];
    const bool json = request->options[OPTION_JSON];
    TRY(choose_cases(self, only));
    self->device.struct_size = sizeof self->device;
    const outcome opened = outcome_of(samefold_context_create(NULL, &self->context));
    if (opened != DONE && json)
        print_report(self, false);
    TRY(opened);
    TRY_LIBRARY(samefold_context_describe(self->context, &self->device));
    self->lines = json ? stderr : stdout;
    fprintf(self->lines, "checking %s, %s (%s)\n", self->device.id, self->device.name,
            self->device.driver);
    fflush(self->lines);
    self->progress = progress_start();
    run_in_parallel(run_case, self, CASE_COUNT);
    progress_erase(&self->progress);
    report_print_totals(self->lines, self->reports, CASE_COUNT);
    if (json)
        print_report(self, !only);
    if (report_count(self->reports, CASE_COUNT, FAULTED) > 0)
        return FAIL("%s did not pass the check", self->device.id);
    return DONE;
}

outcome run_check(const cli_request *request)
{
    self_test *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_MEMORY();
    const outcome result = run_cases(self, request);
    samefold_context_destroy(self->context);
    free(self);
    return result;
}
