/* Plans kernels/parts/partials/pieces.cl. */

#include "core/planner/partials/partials.h"
#include "core/planner/partials/subtrees.h"

sf_range sf_first_range(const sf_part *part)
{
    return (sf_range){.begin = part->bounds[0],
                      .end = part->bounds[1],
                      .first = part->first_position,
                      .last_node = sf_subtree_count(part->bounds[0], part->bounds[1]) - 1};
}

int64_t sf_add_pieces(sf_draft *draft, sf_range *range, int64_t chunk_length, int64_t *destination)
{
    /* In the last pass every subtree fits a chunk. In any other, the length is a power of two. */
    const sf_subtrees subtrees = sf_subtrees_of(range->begin, range->end);
    const bool last = sf_floor_power_of_two(subtrees.rising | subtrees.falling) <= chunk_length;
    const int64_t head = last ? subtrees.rising : subtrees.rising % chunk_length;
    const int64_t tail = last ? subtrees.falling : subtrees.falling % chunk_length;
    const int64_t wholes = (range->end - range->begin - head - tail) / chunk_length;
    const int64_t pieces = wholes + sf_count_bits(head) + sf_count_bits(tail);

    sf_argument(draft, "chunk_count", pieces);
    sf_argument(draft, "whole_count", wholes);
    sf_argument(draft, "whole_length", chunk_length);
    sf_argument(draft, "begin", range->begin - range->first);
    sf_argument(draft, "end", range->end - range->first);
    sf_argument(draft, "head", head);
    sf_argument(draft, "head_count", sf_count_bits(head));
    sf_argument(draft, "tail", tail);
    sf_argument(draft, "first_node", range->first_node);
    sf_argument(draft, "last_node", range->last_node);
    *destination = sf_scratch_argument(draft, "destination", draft->geometry->kept.count * wholes,
                                       draft->job->folds.state_size);
    sf_add_records(draft);
    sf_include(draft, "parts/partials/pieces.cl");

    range->begin = (range->begin + head) / chunk_length;
    range->end = range->begin + wholes;
    range->first = range->begin;
    range->first_node += sf_count_bits(head);
    range->last_node -= sf_count_bits(tail);
    return pieces;
}
