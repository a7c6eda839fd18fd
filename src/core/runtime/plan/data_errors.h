/* The error record: where kernels note a bad table index, key or offset. */
#ifndef SF_DATA_ERRORS_H
#define SF_DATA_ERRORS_H

#include "core/runtime/context.h"

/* A record that holds no error has the same value in every byte. */
enum { SF_ERROR_RECORD_SIZE = 160, SF_NO_ERROR_BYTE = 0xff };

/* Allocates a record that holds no error. It waits for none of the caller's work. */
samefold_status sf_data_errors_create(const samefold_context *context, void **record);

/* Turns a copy of a record, in host memory, into a status and a message. */
samefold_status sf_data_errors_report(const sf_problem *problem, const void *copy);

/* Waits for the stream, then turns the record into a status and a message, and clears it. */
samefold_status sf_data_errors_collect(const samefold_context *context, const sf_problem *problem,
                                       void *record, void *stream);

#endif
