/* The self-test: each case's result against the digest of the host reference's. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../arrays/types.h"
#include "../check/cases.h"
#include "../check/digests.h"
#include "../parallel.h"
#include "../progress.h"
#include "commands.h"

enum { CASE_COUNT = LENGTH(check_cases) };
_Static_assert(LENGTH(check_digests) == CASE_COUNT, "build the target check-digests");

typedef struct verdict {
    const char *skipped_for; /* What the device lacks, or NULL. */
    outcome result;
    char *message; /* Of a failure. */
} verdict;

typedef struct self_test {
    samefold_context *context;
    samefold_device_info device;
    cli_progress progress;
    atomic_size_t finished;
    verdict verdicts[CASE_COUNT];
} self_test;

static bool uses_f64(const cli_job *job)
{
    return part_type(inputs_widest_type(&job->inputs)) == SAMEFOLD_F64 ||
           part_type(job->output.view.type) == SAMEFOLD_F64;
}

static bool divides(const cli_job *job)
{
    switch (job->result.op) {
    case SAMEFOLD_MEAN:
    case SAMEFOLD_VAR:
    case SAMEFOLD_STD:
    case SAMEFOLD_NORM2:
    case SAMEFOLD_LOGSUMEXP:
        return true;
    case SAMEFOLD_NORM1:
    case SAMEFOLD_NORMINF:
        return kind_of(inputs_widest_type(&job->inputs)) == KIND_COMPLEX;
    default:
        return job->result.value && strchr(job->result.value, '/');
    }
}

static const char *find_lack(uint32_t device_flags, const cli_job *job, check_data data)
{
    if (!(device_flags & SAMEFOLD_DEVICE_FP64) && uses_f64(job))
        return "f64";
    if (!(device_flags & SAMEFOLD_DEVICE_DENORMALS) && data == TINY)
        return "denormals";
    if (!(device_flags & SAMEFOLD_DEVICE_EXACT_DIVIDE) && divides(job))
        return "correctly rounded divide and square root";
    return NULL;
}

static outcome try_case(self_test *self, size_t number, check_trial *trial)
{
    TRY(trial_open(trial, &check_cases[number]));
    const char *lack = find_lack(self->device.flags, &trial->job, check_cases[number].data);
    self->verdicts[number].skipped_for = lack;
    if (lack)
        return DONE;
    TRY_LIBRARY(samefold_compute(self->context, &trial->job.problem, NULL));
    if (trial_digest(trial) != check_digests[number])
        return FAIL("the bits differ from the reference's");
    return DONE;
}

static void run_case(void *user, size_t number)
{
    self_test *self = user;
    verdict *found = &self->verdicts[number];
    check_trial trial;
    found->result = try_case(self, number, &trial);
    if (found->result != DONE)
        found->message = strdup(failure_message());
    job_close(&trial.job);
    progress_update(&self->progress, ++self->finished, CASE_COUNT);
}

static outcome report(const self_test *self)
{
    int failed = 0;
    int skipped = 0;
    for (int i = 0; i < CASE_COUNT; i++) {
        const verdict *found = &self->verdicts[i];
        if (found->result != DONE) {
            printf("FAILED case %d, %s: %s\n", i + 1, check_cases[i].command,
                   found->message ? found->message : "");
            failed++;
        } else if (found->skipped_for) {
            printf("skipped case %d, %s: the device has no %s\n", i + 1, check_cases[i].command,
                   found->skipped_for);
            skipped++;
        }
    }
    printf("%d of %d cases gave the reference bits; %d skipped, %d failed\n",
           CASE_COUNT - skipped - failed, CASE_COUNT, skipped, failed);
    return failed ? FAIL("%s did not pass the check", self->device.id) : DONE;
}

static outcome run_cases(self_test *self)
{
    TRY_LIBRARY(samefold_context_create(NULL, &self->context));
    TRY_LIBRARY(samefold_context_describe(self->context, &self->device));
    printf("checking %s, %s (%s)\n", self->device.id, self->device.name, self->device.driver);
    fflush(stdout);
    self->progress = progress_start();
    run_in_parallel(run_case, self, CASE_COUNT);
    progress_finish(&self->progress);
    return report(self);
}

outcome run_check(void)
{
    self_test self = {.device.struct_size = sizeof self.device};
    const outcome result = run_cases(&self);
    for (int i = 0; i < CASE_COUNT; i++)
        free(self.verdicts[i].message);
    samefold_context_destroy(self.context);
    return result;
}
