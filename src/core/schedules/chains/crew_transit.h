/* The local memory through which a crew's misaligned rows pass: in relays, which
 * kernels/parts/chains/crew_array.cl explains, or on trays, which crew_tray.cl does. */
#ifndef SF_CREW_TRANSIT_H
#define SF_CREW_TRANSIT_H

#include "core/schedules/chains/crew_tiling.h"

bool sf_can_relay(const sf_job *job, int array, int64_t height);
bool sf_can_tray(const sf_job *job, int array);

/* The vectors that each lane adds to its team's relay. */
int64_t sf_relay_vectors(const sf_job *job, const sf_crew_tiling *tiling);

/* The vectors that the trays of the inputs, or of the outputs, before array `end` take. */
int64_t sf_end_of_trays(const sf_job *job, const sf_crew_tiling *tiling, bool written, int end);

/* All the vectors that a group needs; at least 1. */
int64_t sf_transit_vectors(const sf_job *job, const sf_crew_tiling *tiling);

/* The bytes of local memory that those leave for nodes, which is negative if they do not fit. */
int64_t sf_room_beside_transit(const sf_job *job, const sf_crew_tiling *tiling);

#endif
