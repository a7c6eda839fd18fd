#include "core/schedules/chains/crew_tiling.h"

#include "core/planner/access.h"
#include "core/schedules/chains/crew_transit.h"
#include "core/schedules/common/traits.h"

enum {
    LARGEST_GROUP = 1024,
    /* Two groups of this size fit a compute unit, so that one's loads overlap the other's work. */
    LARGEST_LONE_GROUP = 512,
    /* A larger crew is a cluster where there are any, of groups of this size if that is enough. */
    CLUSTERED_GROUP = 256,
    SMALLEST_GROUP = 128,
    /* Each size of crew is another kernel, so sizes go up in steps of this many lanes. */
    CREW_GRAIN = 32,
    /* The lanes that keep a compute unit busy. */
    LANES_PER_UNIT = 512,
    /* For each compute unit. Much more would leave the cache before it was used. */
    PREFETCHED_BYTES = 24 << 10,
    /* Shorter rows share warps, and enough of those are loading at any time. */
    SHORTEST_PREFETCHED_BYTES = 1024,
    /* Fewer lanes in a team would scatter a warp's accesses over too many rows. */
    FEWEST_LANES = 8,

    TALLEST_PATCH = 16,
    MOST_ROUNDS = 8,
    FEW_ARRAYS = 3,
    /* What a lane of the largest group can keep between stages, in half of its 64 registers. */
    HELD_BYTES = 128,
    HELD_ELEMENTS = 32,
    /* Where elements move singly, a taller patch would put neighbouring lanes too far apart. */
    MISALIGNED_PATCH_BYTES = 8,
    /* In a row of up to this many elements, the patch that is cut short takes much of the time. */
    SHORT_ROW = 512,
    SHORT_ROWS_PATCH = 8,

    /* With fewer rows on trays, a sub-group's accesses would meet in the banks. */
    FEWEST_TRAYED_ROWS = 8,
    /* A tray has half as many rows if they are narrow and need from 41 to 64 lanes each. The group
     * would otherwise be too large, and relays are slower than the banks' conflicts. */
    LONG_TRAYED_ROW = 41,
    LONGEST_TRAYED_ROW = 64,
    /* Rows go abreast in groups of up to this size. Larger ones overlap too little. */
    LARGEST_GROUP_OF_ROWS = 352
};

/* The bytes of registers that one element of each of these arrays fills. Dense elements of an input
 * stay packed in the words that they were loaded in. */
static int64_t register_bytes(const sf_job *job, uint64_t arrays)
{
    const uint64_t element_steps = sf_element_steps(job);
    int64_t bytes = 0;
    for (int i = 0; i < job->problem->array_count; i++) {
        const int64_t stride = sf_abs(sf_stride_down(job->geometry, i));
        if ((arrays & element_steps) >> i & 1 || ((arrays >> i & 1) && stride > 1))
            bytes += sf_max(sf_element_size(job, i), 4);
        else if (arrays >> i & 1)
            bytes += stride * sf_element_size(job, i);
    }
    return bytes;
}

/* The most bytes that one element keeps between two stages, with `present` loaded beforehand. */
static int64_t held_bytes(const sf_job *job, const sf_stages *stages, uint64_t present)
{
    int64_t most = 1;
    for (int stage = 0; stage < stages->count; stage++) {
        present |=
            stages->list[stage].reads | sf_result_arrays(job->problem, stages->list[stage].results);
        uint64_t needed = 0;
        for (int later = stage + 1; later < stages->count; later++)
            needed |= stages->list[later].reads;
        most = sf_max(most, register_bytes(job, present & needed));
    }
    return most;
}

/* ---- A lane's patch -------------------------------------------------------------------------- */

static int64_t aligned_height(const sf_job *job, int64_t elements)
{
    const int64_t length = job->geometry->reduced.count;
    int64_t height = sf_min(sf_min(elements, TALLEST_PATCH), sf_ceil_power_of_two(length));
    for (int i = 0; i < job->problem->array_count; i++) {
        const bool is_written = job->problem->operands[i].role == SF_OUTPUT;
        if (sf_stride_down(job->geometry, i) != 0)
            height = sf_min(height, (is_written ? SF_LARGEST_WRITE : SF_PATCH_BYTES) /
                                        sf_element_size(job, i));
    }
    /* Whole patches need no tests, so they are worth some height, down to one access. */
    if ((length & -length) * sf_lead_reach(job, 1) >= SF_VECTOR_SIZE)
        height = sf_min(height, length & -length);
    return sf_floor_power_of_two(height);
}

/* Whether an array is in memory, and varies along a row. */
static bool moves_down(const sf_job *job, int array)
{
    return sf_stride_down(job->geometry, array) != 0 &&
           job->problem->operands[array].role != SF_TEMPORARY;
}

/* Whether it also has a row of its own for each output. */
static bool has_rows(const sf_job *job, int array)
{
    return moves_down(job, array) && sf_stride_across(job->geometry, array) != 0;
}

/* The arrays, with a row for each output, whose patches cannot move in the widest accesses. */
static uint64_t misaligned_arrays(const sf_job *job, int64_t height)
{
    const sf_patch patch = {.width = 1, .height = height};
    uint64_t arrays = 0;
    for (int i = 0; i < job->problem->array_count; i++)
        if (has_rows(job, i) && sf_choose_access(job, patch, i).unit <
                                    sf_min(SF_VECTOR_SIZE, height * sf_element_size(job, i)))
            arrays |= UINT64_C(1) << i;
    return arrays;
}

/* The least height at which every array's patch fills a vector. */
static int64_t one_vector_height(const sf_job *job)
{
    int64_t height = 1;
    for (int i = 0; i < job->problem->array_count; i++)
        if (moves_down(job, i))
            height = sf_max(height, SF_VECTOR_SIZE / sf_element_size(job, i));
    return height;
}

/* A row may fill a cluster of large groups. Such a group keeps its place on the compute unit until
 * its writes have drained, and they do so sooner if each fills its sectors. That takes more rounds,
 * for which there are registers only with few arrays. */
static bool wants_single_vectors(const sf_job *job, int64_t elements)
{
    const int64_t groups = job->device->cluster_size;
    int arrays = 0;
    for (int i = 0; i < job->problem->array_count; i++)
        arrays += moves_down(job, i);
    return groups > 0 && job->geometry->reduced.count > elements * CLUSTERED_GROUP * groups &&
           (arrays <= FEW_ARRAYS || elements / one_vector_height(job) < MOST_ROUNDS);
}

/* Misaligned rows that are not abreast are relayed if all of them can be, and otherwise take short
 * patches. */
static void choose_patch(const sf_job *job, int64_t elements, int64_t subgroup,
                         sf_crew_tiling *chosen)
{
    const int forced = (int)sf_min(job->overrides->height, TALLEST_PATCH);
    chosen->height = sf_floor_power_of_two(sf_override(forced, aligned_height(job, elements)));
    const uint64_t misaligned = chosen->abreast == 1 || sf_runs_down(job->geometry)
                                    ? misaligned_arrays(job, chosen->height)
                                    : 0;
    chosen->trayed = chosen->abreast > 1 ? misaligned : 0;
    chosen->relayed = chosen->abreast == 1 && subgroup > 1 ? misaligned : 0;
    int64_t short_height = chosen->height;
    for (int i = 0; i < job->problem->array_count; i++) {
        if (!(misaligned >> i & 1))
            continue;
        short_height = sf_clamp(MISALIGNED_PATCH_BYTES / sf_element_size(job, i), 1, short_height);
        if (!sf_can_relay(job, i, chosen->height))
            chosen->relayed = 0;
    }
    if (forced || chosen->abreast > 1)
        return;
    if (!chosen->relayed)
        chosen->height = wants_single_vectors(job, elements)
                             ? sf_min(short_height, one_vector_height(job))
                             : short_height;
    else if (job->geometry->reduced.count <= SHORT_ROW)
        chosen->height = sf_min(chosen->height, sf_max(one_vector_height(job), SHORT_ROWS_PATCH));
}

/* ---- The crew -------------------------------------------------------------------------------- */

/* Whether rounding `count` up to a multiple of `grain` adds more than an eighth to it. */
static bool is_wasteful(int64_t count, int64_t grain)
{
    return 8 * sf_round_up(count, grain) > 9 * count;
}

/* A team should have FEWEST_LANES, or twice as many if the row fills them. A relay's should fill a
 * sector in each turn. Over half of either is enough, as teams round up to a power of two. */
static int64_t fewest_lanes(const sf_job *job, const sf_crew_tiling *chosen, int64_t patches)
{
    if (chosen->abreast > 1)
        return 1;
    const int64_t team = is_wasteful(patches, 2 * FEWEST_LANES) ? FEWEST_LANES : 2 * FEWEST_LANES;
    return sf_max(team, chosen->relayed ? SF_GPU_SECTOR / sf_row_bytes(job) : 0) / 2 + 1;
}

static int64_t choose_rounds(const sf_job *job, const sf_crew_tiling *chosen, int64_t elements)
{
    const int64_t patches = sf_divide_up(job->geometry->reduced.count, chosen->height);
    const int64_t largest_crew = sf_group_size(job, LARGEST_LONE_GROUP) / chosen->abreast;
    /* A small problem is quicker on more lanes, with less for each to do. */
    const int64_t wanted_lanes =
        sf_max(job->device->compute_units * LANES_PER_UNIT / job->geometry->kept.count,
               fewest_lanes(job, chosen, patches));
    int64_t rounds =
        sf_floor_power_of_two(sf_clamp(sf_min(elements / chosen->height, patches), 1, MOST_ROUNDS));
    while (rounds > 1 && sf_divide_up(patches, rounds / 2) <= largest_crew &&
           sf_divide_up(patches, rounds) < wanted_lanes)
        rounds /= 2;
    return sf_floor_power_of_two(sf_min(sf_override(job->overrides->rounds, rounds), MOST_ROUNDS));
}

/* As many as read a whole line of the cache together, but no more than can hold their rows. */
static int64_t choose_abreast(const sf_job *job, int64_t elements, int64_t most_lanes)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t reach = sf_lead_reach(job, sf_stride_across(geometry, geometry->lead));
    const int64_t wanted = sf_min(sf_min(SF_GPU_CACHE_LINE / reach, SF_LANES_ACROSS),
                                  sf_ceil_power_of_two(geometry->kept.count));
    const int64_t room = most_lanes / sf_divide_up(geometry->reduced.count, elements);
    return sf_floor_power_of_two(sf_clamp(sf_override(job->overrides->width, sf_min(wanted, room)),
                                          1, sf_group_size(job, SMALLEST_GROUP)));
}

/* Whether crews with so many lanes take one group. Smaller groups overlap better, where there are
 * enough rows to fill the device, and the second group is at least half full. */
static bool is_lone(const sf_job *job, int64_t lanes, int64_t abreast)
{
    const bool fills_device =
        job->geometry->kept.count > job->device->compute_units * LARGEST_GROUP / lanes;
    return lanes <= sf_group_size(job, LARGEST_LONE_GROUP) &&
           !(abreast == 1 && fills_device && lanes > CLUSTERED_GROUP * 3 / 2);
}

/* Shares a row's patches out among teams, and those among groups. A group's share must be a
 * subtree, so a power of two, unless it is the whole row. */
static void choose_teams(const sf_job *job, int64_t subgroup, int64_t most_groups,
                         sf_crew_tiling *chosen)
{
    const int64_t abreast = chosen->abreast;
    const int64_t lanes =
        sf_divide_up(job->geometry->reduced.count, chosen->height * chosen->rounds);
    const int64_t largest_share = sf_group_size(job, LARGEST_GROUP) / abreast;
    chosen->steps = sf_ceil_power_of_two(sf_divide_up(lanes, largest_share * most_groups));
    chosen->team_size = abreast == 1 || sf_runs_down(job->geometry)
                            ? sf_clamp(subgroup / abreast, 1, sf_ceil_power_of_two(lanes))
                            : 1;

    const int64_t teams = sf_divide_up(lanes, chosen->steps * chosen->team_size);
    const int64_t team_lanes = chosen->team_size * abreast;
    const int64_t share = sf_max(sf_group_size(job, CLUSTERED_GROUP) / team_lanes,
                                 sf_ceil_power_of_two(sf_divide_up(teams, most_groups)));
    const int64_t grain = sf_clamp(CREW_GRAIN / team_lanes, 1, sf_ceil_power_of_two(teams));
    chosen->groups = is_lone(job, teams * team_lanes, abreast) ? 1 : sf_divide_up(teams, share);
    chosen->teams = chosen->groups > 1 ? share : sf_round_up(teams, grain);

    const int64_t crews = sf_group_size(job, SMALLEST_GROUP) / (chosen->teams * chosen->team_size);
    chosen->crews = sf_max(crews / abreast, 1) * abreast;
}

static void choose_prefetch(const sf_job *job, sf_crew_tiling *chosen)
{
    const sf_geometry *geometry = job->geometry;
    uint64_t dense = 0;
    int64_t row_bytes = 0;
    for (int i = 0; i < job->problem->array_count; i++) {
        if (sf_is_input_or_mask(&job->problem->operands[i]) && has_rows(job, i) &&
            sf_abs(sf_stride_down(geometry, i)) == 1) {
            dense |= UINT64_C(1) << i;
            row_bytes += geometry->reduced.count * sf_element_size(job, i);
        }
    }
    const int64_t shortest = chosen->trayed ? 1 : SHORTEST_PREFETCHED_BYTES;
    const bool pays = job->device->ptx_architecture && geometry->reduced.rank == 1 &&
                      chosen->steps == 1 && row_bytes >= shortest;
    chosen->prefetched = pays ? dense : 0;
    chosen->ahead =
        pays ? sf_divide_up(job->device->compute_units * PREFETCHED_BYTES, row_bytes) : 0;
}

/* A kernel is tailored to its last patch where that takes much of the time: in a short row, or as
 * the only one in its round. */
static void choose_tail(const sf_job *job, sf_crew_tiling *chosen)
{
    const int64_t rest = job->geometry->reduced.count % (chosen->team_size * chosen->height);
    const bool is_alone = rest < chosen->height;
    const bool pays = chosen->trayed || (chosen->relayed && is_alone && chosen->groups == 1);
    chosen->tail = pays && sf_deserves_own_kernel(job) ? rest % chosen->height : 0;
    chosen->has_lone_tail = chosen->tail > 0 && is_alone;
}

/* ---- The whole tiling ------------------------------------------------------------------------ */

/* What the device and the chain allow. */
typedef struct limits {
    int64_t elements; /* That a lane can hold. */
    int64_t subgroup, groups;
} limits;

static void tile(const sf_job *job, limits most, int64_t abreast, sf_crew_tiling *chosen)
{
    chosen->abreast = abreast;
    choose_patch(job, most.elements, most.subgroup, chosen);
    chosen->rounds = choose_rounds(job, chosen, most.elements);
    choose_teams(job, most.subgroup, most.groups, chosen);
}

/* Whether one group holds its rows, and those that are misaligned fit on its trays. */
static bool holds_rows_abreast(const sf_job *job, const sf_crew_tiling *tiling)
{
    for (int i = 0; i < job->problem->array_count; i++)
        if ((tiling->trayed >> i & 1) && !sf_can_tray(job, i))
            return false;
    return tiling->groups == 1 && tiling->steps == 1 && sf_room_beside_transit(job, tiling) >= 0;
}

static bool fills_device_abreast(const sf_job *job, const sf_crew_tiling *tiling)
{
    return sf_crews_group_size(tiling) <= LARGEST_GROUP_OF_ROWS &&
           job->geometry->kept.count >= tiling->crews * job->device->compute_units;
}

/* Short rows have teams of one lane. For longer ones, fewer rows make smaller groups, which overlap
 * better, as long as a row still fills the larger teams. */
static int64_t rows_on_trays(const sf_job *job, limits most)
{
    const int64_t lanes = sf_divide_up(job->geometry->reduced.count, most.elements);
    const bool is_short = lanes * most.subgroup < LARGEST_GROUP_OF_ROWS;
    if (lanes >= LONG_TRAYED_ROW && lanes <= LONGEST_TRAYED_ROW && sf_is_narrow(job))
        return FEWEST_TRAYED_ROWS / 2;
    int64_t rows = FEWEST_TRAYED_ROWS;
    while (rows < most.subgroup && (is_short || is_wasteful(lanes, most.subgroup / rows)))
        rows *= 2;
    return rows;
}

/* Misaligned rows go abreast, on trays. So do narrow ones that would leave a team's lanes idle.
 * Each then has more than two teams, of at least four lanes: fewer would scatter their accesses. */
static int64_t choose_rows_abreast(const sf_job *job, limits most, const sf_crew_tiling *alone)
{
    if (misaligned_arrays(job, aligned_height(job, most.elements)))
        return rows_on_trays(job, most);
    const int64_t length = job->geometry->reduced.count;
    const int64_t lanes = sf_divide_up(length, most.elements);
    const int64_t team = sf_min(sf_floor_power_of_two((lanes - 1) / 2), FEWEST_LANES);
    const bool idles = team >= FEWEST_LANES / 2 && team < alone->team_size &&
                       is_wasteful(length, alone->team_size * alone->height);
    return idles && sf_is_narrow(job) ? most.subgroup / team : 1;
}

static void tile_rows(const sf_job *job, limits most, sf_crew_tiling *chosen)
{
    tile(job, most, 1, chosen);
    const int64_t rows = sf_override(job->overrides->width, choose_rows_abreast(job, most, chosen));
    sf_crew_tiling abreast = *chosen;
    tile(job, most, sf_floor_power_of_two(sf_min(rows, sf_group_size(job, SMALLEST_GROUP))),
         &abreast);
    if (holds_rows_abreast(job, &abreast) &&
        (job->overrides->width || fills_device_abreast(job, &abreast)))
        *chosen = abreast;
}

bool sf_choose_crews(const sf_job *job, sf_crew_tiling *chosen)
{
    const sf_capabilities *device = job->device;
    const int64_t largest_group = sf_group_size(job, LARGEST_GROUP);
    const int64_t subgroup =
        largest_group >= device->subgroup_size ? sf_max(device->subgroup_size, 1) : 1;
    const int64_t most_groups = sf_max(device->cluster_size, 1);

    sf_stages_make(&chosen->stages, job->problem, SF_MERGING);
    const int64_t elements = sf_floor_power_of_two(
        sf_clamp(HELD_BYTES / held_bytes(job, &chosen->stages, 0), 1, HELD_ELEMENTS));
    const limits most = {elements, subgroup, most_groups};
    if (sf_runs_down(job->geometry))
        tile_rows(job, most, chosen);
    else
        tile(job, most, choose_abreast(job, elements, largest_group * most_groups), chosen);
    choose_prefetch(job, chosen);
    choose_tail(job, chosen);

    if (chosen->steps > 1) {
        chosen->loading = SF_LOAD_EACH_TIME;
        sf_stages_make(&chosen->stages, job->problem, SF_INLINING);
        return sf_kept_steps(job, &chosen->stages) == 0;
    }
    /* With every compute unit busy, another group's work fills the wait for a later input. */
    const int64_t lanes =
        job->geometry->kept.count * chosen->groups * chosen->teams * chosen->team_size;
    const int64_t bytes =
        chosen->height * chosen->rounds * held_bytes(job, &chosen->stages, ~sf_element_steps(job));
    chosen->loading = lanes <= device->compute_units * LANES_PER_UNIT && bytes <= HELD_BYTES
                          ? SF_LOAD_AT_START
                          : SF_LOAD_ONCE;
    return true;
}

int64_t sf_resident_crew_groups(const sf_crew_tiling *tiling)
{
    const int64_t group_size = sf_crews_group_size(tiling);
    return group_size * tiling->groups >= LARGEST_LONE_GROUP ? LARGEST_GROUP / group_size : 0;
}
