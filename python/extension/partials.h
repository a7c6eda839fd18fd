/* Partial results, as bytes. */
#ifndef PARTIALS_H
#define PARTIALS_H

#include "python_api.h"

enum { MAX_PARTIALS = 16 }; /* In one merge or finish. */

FUNCTION(compute_partial);
FUNCTION(merge_partials);
FUNCTION(finish_partials);

#endif
