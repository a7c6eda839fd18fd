/* A progress line on standard error: only on a terminal, and only once the work proves long. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct cli_progress {
    bool on_terminal;
    bool drawn;
    double start_time;
    double next_time; /* When the line is next due. */
} cli_progress;

cli_progress progress_start(void);

void progress_update(cli_progress *self, uint64_t done, uint64_t total);
void progress_erase(const cli_progress *self);

#endif
