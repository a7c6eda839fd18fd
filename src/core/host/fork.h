/* Telling a forked child from the process that started a driver. The child has the driver's memory
 * and locks but none of its threads, so any call of that driver may hang. */
#ifndef SF_FORK_H
#define SF_FORK_H

#include <stdbool.h>

#include "samefold.h"

/* Differs between a process and every descendant that it forks later. Never 0. */
typedef unsigned sf_process;
sf_process sf_this_process(void);

/* Whether something that `owner` made has come to this process through a fork. It costs one load.
 */
bool sf_is_inherited(sf_process owner);

/* Fails, and names the cause, if it has. */
samefold_status sf_check_process(sf_process owner);

#endif
