/* Setting the questions of a driver's trial, and marking its answers. */
#ifndef SF_PAPER_H
#define SF_PAPER_H

#include <stdint.h>

#include "core/capabilities.h"

/* The kernels' names for these, in which the paper is declared. */
typedef uint8_t u8;
typedef int32_t i32;
typedef uint32_t u32;
typedef uint64_t u64;
#include "trial/paper.cl"

/* A set of questions that were answered wrongly. */
typedef uint32_t sf_faults;
#define SF_FAULT(question) ((sf_faults)1 << (question))

/* Both need the default floating-point environment. */
void sf_paper_set(sf_paper *paper);
sf_faults sf_paper_mark(const sf_paper *paper, const sf_capabilities *device);

/* Completes "the driver miscompiles ...". */
const char *sf_question_topic(sf_question question);

#endif
