/* Judges from an output's nodes whether release 0.1 lost its result to rounding, overflow or
 * underflow. docs/partial-format.md gives the rules, and what they cannot tell. */
#ifndef SF_DAMAGE_H
#define SF_DAMAGE_H

#include "core/folds/folds.h"

/* A node of format version 1. */
typedef struct sf_old_node {
    bool is_single;  /* It covers one position, so no arithmetic made it. */
    double parts[2]; /* The product, the sum, the mean or the greatest element. */
    double sum;      /* Of squared deviations, or of exponentials. */
    int64_t count;   /* For var and std. */
} sf_old_node;

/* What one fold's nodes for one output have shown so far. It starts as zeros. */
typedef struct sf_evidence {
    bool left_range;  /* A node may have overflowed or underflowed. */
    bool combined;    /* A node has several elements. */
    bool deviates;    /* A node's elements differ. */
    double count;     /* Of elements for var and std, and of nodes for logsumexp. */
    double centre[2]; /* The mean, or the greatest element. */
    double sum;       /* The root of the squared deviations, or the sum of exponentials. */
} sf_evidence;

void sf_note_old_node(sf_evidence *seen, const sf_fold *fold, const sf_old_node *node);

bool sf_is_damaged(const sf_evidence *seen, const sf_fold *fold);

#endif
