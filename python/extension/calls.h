/* The calls on a whole problem. */
#ifndef CALLS_H
#define CALLS_H

#include "python_api.h"

FUNCTION(describe_outputs);
FUNCTION(compute);
FUNCTION(enqueue);
FUNCTION(explain);
FUNCTION(capture);

#endif
