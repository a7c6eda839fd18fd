/* Plans kernels/groups/segments/strips.cl. */

#include "core/schedules/common/traits.h"
#include "core/schedules/groups/pieces.h"

enum {
    GROUP_SIZE = 128,
    HEIGHT = 8, /* One sf_fold_eight(). */
    /* A lane takes as many outputs as have this many bytes in an element and a node. */
    LANE_BYTES = 32,
    LOOK_UP_BYTES = 8, /* What the address of a table's element adds to those. */
    WIDEST_LANE = 4,
    /* Unless it is given a limit, the compiler saves registers by making loads wait for each other.
     * The second is for outputs that have too many bytes to share a lane. */
    RESIDENT_GROUPS = 6,
    RESIDENT_LARGE_GROUPS = 4,
    /* Longer tiles need a deeper stack, and shorter ones crowd the scratch with their roots. */
    MOST_UNITS = 32,
    DEEP_NODE_BYTES = 16, /* Several nodes with more than this get half as many units. */
    FEWEST_UNITS = 8,
    /* Tiles are made smaller until there are this many for each multiprocessor. */
    WANTED_TILES = 64,
    /* With fewer than this, one tile's serial work would outlast all of the other schedule's. */
    FEWEST_TILES = 32
};

static int64_t tiles_per_multiprocessor(const sf_segment_tiles *tiles)
{
    return sf_unit_count(tiles) / tiles->units * sf_tiles_abreast(tiles) /
           tiles->job->device->compute_units;
}

/* Strips of equal width, with at most `most` outputs in a lane. */
static int64_t strip_width(const sf_job *job, int64_t most)
{
    const int64_t per_lane = sf_divide_up(job->geometry->kept.count, SF_LANES_ACROSS);
    return SF_LANES_ACROSS * sf_divide_up(per_lane, sf_divide_up(per_lane, most));
}

static int64_t bytes_per_output(const sf_job *job)
{
    return sf_total_reach(job, false) + sf_node_registers(job) +
           (sf_find_operand(job->problem, SF_TABLE) >= 0 ? LOOK_UP_BYTES : 0);
}

static int64_t most_units(const sf_job *job, int64_t width)
{
    const int64_t nodes = width / SF_LANES_ACROSS;
    return nodes == 1 || nodes * sf_node_registers(job) <= DEEP_NODE_BYTES ? MOST_UNITS
                                                                           : MOST_UNITS / 2;
}

static sf_segment_tiles choose_tiles(const sf_job *job)
{
    int64_t most = sf_clamp(LANE_BYTES / bytes_per_output(job), 1, WIDEST_LANE);
    sf_segment_tiles tiles = {.job = job, .height = HEIGHT, .width = strip_width(job, most)};
    tiles.units = most_units(job, tiles.width);
    while (tiles_per_multiprocessor(&tiles) < WANTED_TILES && tiles.units > FEWEST_UNITS) {
        if (most * FEWEST_UNITS >= tiles.units)
            tiles.width = strip_width(job, most /= 2);
        else
            tiles.units /= 2;
    }
    if (job->overrides->width > 0)
        tiles.width = strip_width(job, sf_min(job->overrides->width, WIDEST_LANE));
    tiles.units =
        sf_min(sf_override(job->overrides->steps, tiles.units), most_units(job, tiles.width));
    return tiles;
}

static samefold_status plan_pieces(const sf_segment_tiles *tiles)
{
    const int64_t across = sf_tiles_abreast(tiles);
    sf_draft draft;
    sf_begin_with_lists(&draft, tiles->job, sf_group_size(tiles->job, GROUP_SIZE));
    sf_add_segments(&draft, tiles, across);
    SF_SET(&draft, SF_LANES_ACROSS, SF_LANES_ACROSS);
    SF_SET(&draft, SF_WIDTH, tiles->width / SF_LANES_ACROSS);
    SF_SET(&draft, SF_HEIGHT, tiles->height);
    SF_SET(&draft, SF_DEPTH, sf_floor_log2(most_units(tiles->job, tiles->width)));
    SF_SET(&draft, SF_RESIDENT_GROUPS,
           2 * bytes_per_output(tiles->job) <= LANE_BYTES ? RESIDENT_GROUPS
                                                          : RESIDENT_LARGE_GROUPS);
    SF_SET(&draft, SF_GUESSES, sf_can_guess(tiles->job->problem));
    return sf_finish_tasks(&draft, SF_FILE_GROUPS_SEGMENTS_STRIPS,
                           tiles->count * across * SF_LANES_ACROSS);
}

static samefold_status plan(const sf_job *job)
{
    return sf_plan_tiled(choose_tiles(job), plan_pieces);
}

static bool can_serve(const sf_job *job)
{
    return job->problem->bin_count > 0 && job->geometry->kept.count > 0;
}

static bool suits(const sf_job *job)
{
    const sf_segment_tiles tiles = choose_tiles(job);
    return !sf_runs_down(job->geometry) && job->geometry->kept.count > SF_LANES_ACROSS / 2 &&
           job->folds->state_size <= LANE_BYTES && tiles_per_multiprocessor(&tiles) >= FEWEST_TILES;
}

const sf_schedule sf_segment_strips = {
    .name = "strips",
    .kinds = SF_SEGMENTS_JOB,
    .style = SF_GPU_STYLE,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};
