#include "core/schedules/chains/crew_transit.h"

#include "core/planner/access.h"
#include "core/schedules/common/traits.h"

/* A shorter row has so few patches that its team's turns would be no wider than they are. */
enum { SHORTEST_RELAYED_BYTES = 128 };

/* Whether each row of the array is dense, and moves as a whole. */
static bool has_whole_rows(const sf_job *job, int array)
{
    return job->geometry->reduced.rank == 1 && sf_stride_down(job->geometry, array) == 1 &&
           !(job->problem->operands[array].role == SF_OUTPUT && sf_is_masked(job->problem));
}

bool sf_can_relay(const sf_job *job, int array, int64_t height)
{
    const int64_t size = sf_element_size(job, array);
    return has_whole_rows(job, array) &&
           job->geometry->reduced.count * size >= SHORTEST_RELAYED_BYTES &&
           height * size >= SF_VECTOR_SIZE && height * size <= SF_LARGEST_WRITE;
}

/* Rows of whole vectors would start in too few of the banks. */
bool sf_can_tray(const sf_job *job, int array)
{
    const int64_t length = job->geometry->reduced.count;
    return has_whole_rows(job, array) && job->geometry->kept.rank == 1 &&
           sf_stride_across(job->geometry, array) == length &&
           length * sf_element_size(job, array) % SF_VECTOR_SIZE != 0;
}

int64_t sf_relay_vectors(const sf_job *job, const sf_crew_tiling *tiling)
{
    int64_t vectors = 0;
    for (int i = 0; i < job->problem->array_count; i++)
        if (tiling->relayed >> i & 1)
            vectors = sf_max(vectors, tiling->height * sf_element_size(job, i) / SF_VECTOR_SIZE);
    return vectors;
}

/* A tray has a vector to spare, since its rows may start anywhere in the first. */
int64_t sf_end_of_trays(const sf_job *job, const sf_crew_tiling *tiling, bool written, int end)
{
    const int64_t elements = sf_crews_group_size(tiling) * tiling->rounds * tiling->height;
    int64_t vectors = 0;
    for (int i = 0; i < end; i++)
        if ((tiling->trayed >> i & 1) && (job->problem->operands[i].role == SF_OUTPUT) == written)
            vectors += sf_divide_up(elements * sf_element_size(job, i), SF_VECTOR_SIZE) + 1;
    return vectors;
}

int64_t sf_transit_vectors(const sf_job *job, const sf_crew_tiling *tiling)
{
    const int arrays = job->problem->array_count;
    const int64_t trays = sf_max(sf_end_of_trays(job, tiling, false, arrays),
                                 sf_end_of_trays(job, tiling, true, arrays));
    return sf_max(trays + sf_crews_group_size(tiling) * sf_relay_vectors(job, tiling), 1);
}

/* A quarter is for padding, for mailboxes, and for the exchanges of emulated sub-groups. */
int64_t sf_room_beside_transit(const sf_job *job, const sf_crew_tiling *tiling)
{
    return job->device->local_memory_size * 3 / 4 -
           sf_transit_vectors(job, tiling) * SF_VECTOR_SIZE;
}
