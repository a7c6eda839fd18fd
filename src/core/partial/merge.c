/* Merges and finishes partials. The host only checks and lines up their nodes: the device joins
 * them. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/partial/block.h"
#include "core/partial/version1.h"
#include "core/problem/subtrees.h"
#include "core/reader/reader.h"
#include "core/runtime/api/compute.h"
#include "core/runtime/part.h"

/* Each output's nodes for one range. */
typedef struct piece {
    int64_t begin;
    int64_t end;
    const char *records;
    int64_t stride;  /* Bytes from one output's nodes to the next. */
    uint32_t number; /* In the caller's list. */
} piece;

typedef struct merger {
    samefold_context *context;
    void *stream;
    sf_block block; /* Its header has the range that the pieces cover. */
    piece *pieces;  /* Those that are not empty, in order. */
    uint32_t count;
    char *records;              /* Those of the pieces joined so far. */
    samefold_partial *upgraded; /* One for each of the caller's; empty unless that is older. */
    uint32_t given_count;
} merger;

static int compare_pieces(const void *left, const void *right)
{
    const piece *a = left;
    const piece *b = right;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static samefold_status check_neighbours(const piece *left, const piece *right)
{
    if (left->end == right->begin)
        return SAMEFOLD_OK;
    return SF_FAIL(SAMEFOLD_ERROR_DATA,
                   "there is %s between partial %" PRIu32 ", of [%" PRId64 ", %" PRId64
                   "), and partial %" PRIu32 ", of [%" PRId64 ", %" PRId64 ")",
                   left->end < right->begin ? "a gap" : "an overlap", left->number, left->begin,
                   left->end, right->number, right->begin, right->end);
}

static samefold_status read_pieces(merger *job, const samefold_partial *partials, uint32_t count)
{
    sf_header *merged = &job->block.header;
    for (uint32_t i = 0; i < count; i++) {
        sf_header header;
        const samefold_partial *partial = &partials[i];
        SF_TRY(sf_partial_open(partial, i, &header));
        if (header.version == 1) {
            SF_TRY(sf_upgrade_version1(&job->block.problem, merged, partial, i, &header,
                                       &job->upgraded[i]));
            partial = &job->upgraded[i];
        }
        SF_TRY(sf_partial_match(partial, i, &header, merged));
        if (i == 0)
            *merged = header;
        if (header.position_count != merged->position_count)
            return SF_FAIL(SAMEFOLD_ERROR_DATA,
                           "partials 0 and %" PRIu32 " do not match: their wholes have %" PRId64
                           " and %" PRId64 " positions",
                           i, merged->position_count, header.position_count);
        if (header.begin < header.end)
            job->pieces[job->count++] = (piece){
                header.begin, header.end, sf_partial_records(partial), sf_record_size(&header), i};
    }
    if (job->count == 0)
        return SAMEFOLD_OK;

    qsort(job->pieces, job->count, sizeof *job->pieces, compare_pieces);
    for (uint32_t i = 1; i < job->count; i++)
        SF_TRY(check_neighbours(&job->pieces[i - 1], &job->pieces[i]));
    merged->begin = job->pieces[0].begin;
    merged->end = job->pieces[job->count - 1].end;
    return SAMEFOLD_OK;
}

/* Free the job even if this fails. */
static samefold_status start(merger *job, const samefold_problem *problem,
                             const samefold_partial *partials, uint32_t count)
{
    if (!job->context)
        return SF_REFUSE("context is NULL");
    if (!partials || count == 0)
        return SF_REFUSE("the list of partials is empty or NULL");
    SF_TRY(sf_block_read(&job->block, problem));

    sf_problem *ours = &job->block.problem;
    for (int i = 0; i < ours->array_count; i++)
        if (ours->operands[i].role != SF_OUTPUT)
            sf_hide_operand(&ours->operands[i]);
    for (int axis = 0; axis < ours->rank; axis++)
        if (ours->axes & SAMEFOLD_AXIS(axis))
            ours->shape[axis] = 1;

    job->pieces = calloc(count, sizeof *job->pieces);
    job->upgraded = calloc(count, sizeof *job->upgraded);
    if (!job->pieces || !job->upgraded)
        return SF_OUT_OF_HOST_MEMORY();
    job->given_count = count;
    return read_pieces(job, partials, count);
}

static void free_merger(merger *job)
{
    for (uint32_t i = 0; i < job->given_count; i++)
        samefold_partial_free(&job->upgraded[i]);
    free(job->upgraded);
    free(job->pieces);
    free(job->records);
}

/* Returns the bytes that each output's nodes take. */
static int64_t copy_records(const sf_header *header, char *target, int64_t stride,
                            const piece *from)
{
    const int64_t size = (int64_t)header->node_size * sf_subtree_count(from->begin, from->end);
    for (int64_t output = 0; output < header->output_count; output++)
        memcpy(target + output * stride, from->records + output * from->stride, (size_t)size);
    return size;
}

/* Runs one launch over up to SF_MERGE_WAYS pieces, and puts the result in the last one's place. */
static samefold_status join(merger *job, sf_goal goal, piece *pieces, int count)
{
    const sf_header *header = &job->block.header;
    sf_problem problem = job->block.problem;
    problem.part = (sf_part){.goal = goal, .range_count = count, .bounds = {header->begin}};
    int nodes = 0;
    for (int i = 0; i < count; i++) {
        problem.part.bounds[i + 1] = pieces[i].end;
        nodes += sf_subtree_count(pieces[i].begin, pieces[i].end);
    }
    if (goal != SF_FINISH_NODES)
        sf_hide_results(&problem);

    const int64_t stride = (int64_t)header->node_size * nodes;
    char *records = calloc((size_t)sf_max(header->output_count, 1), (size_t)sf_max(stride, 1));
    if (!records)
        return SF_OUT_OF_HOST_MEMORY();
    int64_t offset = 0;
    for (int i = 0; i < count; i++)
        offset += copy_records(header, records + offset, stride, &pieces[i]);
    free(job->records);
    job->records = records;
    if (count > 0)
        pieces[count - 1] = (piece){header->begin, pieces[count - 1].end, records, stride, 0};

    SF_TRY(sf_set_nodes(&problem, nodes, (sf_place){.data = records}));
    return sf_compute(job->context, &problem, job->stream);
}

/* Joins all the pieces into the last. */
static samefold_status join_all(merger *job, sf_goal last_goal)
{
    uint32_t first = 0;
    for (; job->count - first > SF_MERGE_WAYS; first += SF_MERGE_WAYS - 1)
        SF_TRY(join(job, SF_MERGE_NODES, &job->pieces[first], SF_MERGE_WAYS));
    return join(job, last_goal, &job->pieces[first], (int)(job->count - first));
}

static samefold_status merge(merger *job, samefold_partial *merged)
{
    const sf_header *header = &job->block.header;
    if (job->count > 1)
        SF_TRY(join_all(job, SF_MERGE_NODES));
    SF_TRY(sf_partial_allocate(merged, header));
    if (job->count > 0)
        copy_records(header, sf_partial_records(merged), sf_record_size(header),
                     &job->pieces[job->count - 1]);
    sf_partial_seal(merged);
    return SAMEFOLD_OK;
}

static samefold_status finish(merger *job)
{
    const sf_header *header = &job->block.header;
    if (header->begin != 0 || header->end != header->position_count)
        return SF_FAIL(SAMEFOLD_ERROR_DATA,
                       "there is a gap: the partials cover [%" PRId64 ", %" PRId64
                       "), but the whole is [0, %" PRId64 ")",
                       header->begin, header->end, header->position_count);
    SF_TRY(sf_check_position_count(&job->block.problem, header->position_count));
    return join_all(job, SF_FINISH_NODES);
}

samefold_status samefold_partial_merge(samefold_context *context, const samefold_problem *problem,
                                       const samefold_partial *partials, uint32_t count,
                                       void *stream, samefold_partial *merged)
{
    if (!merged)
        return SF_REFUSE("merged is NULL");
    merger job = {.context = context, .stream = stream};
    samefold_partial made = {0};
    samefold_status status = start(&job, problem, partials, count);
    if (status == SAMEFOLD_OK)
        status = merge(&job, &made);
    free_merger(&job);
    *merged = made;
    return status;
}

samefold_status samefold_partial_finish(samefold_context *context, const samefold_problem *problem,
                                        const samefold_partial *partials, uint32_t count,
                                        void *stream)
{
    merger job = {.context = context, .stream = stream};
    samefold_status status = start(&job, problem, partials, count);
    if (status == SAMEFOLD_OK)
        status = finish(&job);
    free_merger(&job);
    return status;
}
