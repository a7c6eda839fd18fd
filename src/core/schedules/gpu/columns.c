/* The GPU strategies for outputs that are neighbours in memory. */

#include "core/schedules/gpu/tiles.h"

enum {
    /* Rows in a patch, so that enough loads are in flight: of spans, of spans that take more
     * registers because they must be shifted, and of single elements. */
    SPAN_HEIGHT = 8,
    SHIFTED_HEIGHT = 4,
    ELEMENT_HEIGHT = 16,
    LARGE_STATE_ROW_BYTES = 8,
    /* Rows shorter than this put each warp on several. */
    NARROW_ROW_BYTES = 512,
    /* Channels whose rows are closer than this are read as one span, rows and all. */
    CHANNEL_ROW_BYTES = 32,
    LONG_LINE_OF_ROWS = 64,
    /* A cut patch of narrow elements costs more than a whole one. So where joins are dear, fewer
     * rows than this are one patch. */
    FEW_NARROW_ROWS = 32,
    /* And where the folds are exact, fewer patches than this share the rows evenly. */
    FEW_PATCHES = 8,
    /* Packs may leave one place in this many empty, and fewer where joins are dear. */
    WASTED_PART = 4,
    DEAR_WASTED_PART = 11,
    /* Up to this many positions of short lines, and this many bytes of them, are one patch. */
    FEW_POSITIONS = 32,
    FEW_POSITIONS_BYTES = 128
};

/* Whether the outputs are a few channels, interleaved in memory. */
static bool has_channels(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t row = sf_row_bytes(job);
    /* Many nodes for each patch are dear. But in the columns schedule the lanes of a warp would be
     * far apart, unless they can interleave their patches. */
    const bool unbroken =
        geometry->reduced.rank == 1 || geometry->reduced.axes[0].extent >= LONG_LINE_OF_ROWS;
    const int64_t most = sf_widest_patch(job) / (unbroken && !job->folds->commute ? 1 : 2);
    /* Even so, each would read whole sectors of such rows, and dear joins then decide. */
    if (row >= SF_GPU_SECTOR && sf_has_dear_joins(job))
        return false;
    if (!unbroken && !job->folds->exact && sf_lines_follow_across(geometry, 1))
        return false;
    return !sf_runs_down(geometry) && !geometry->gathers_rows && sf_deserves_own_kernel(job) &&
           row <= CHANNEL_ROW_BYTES && geometry->kept.axes[0].extent <= most;
}

static samefold_status plan_channels(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t row = sf_row_bytes(job);
    sf_patch patch = {
        .width = sf_min(geometry->kept.axes[0].extent, sf_widest_patch(job)),
        .height = sf_max(sf_floor_power_of_two(SF_PATCH_BYTES / row), 2),
        .restarts = job->folds->exact && geometry->reduced.rank > 1,
    };
    /* Each patch writes a node for each channel to local memory. Where a small patch reads no more
     * than twice those bytes, a taller one halves that traffic. */
    if (patch.height * row <= sf_min(2 * patch.width * job->folds->state_size, SF_PATCH_BYTES - 1))
        patch.height *= 2;
    const int64_t line =
        patch.restarts ? geometry->reduced.axes[0].extent : geometry->reduced.count;
    if (line < 2 * patch.height)
        patch.height = line;
    const bool runs_across =
        patch.restarts && patch.height == line && sf_lines_follow_across(geometry, 1);
    return sf_plan_tiles(job, patch, !runs_across);
}

/* Whether packs of this width would leave more than one place in `part` empty. */
static bool wastes(int64_t line, int64_t width, int64_t part)
{
    const int64_t places = sf_round_up(line, width);
    return part * (places - line) > places;
}

/* The last pack of each line may be mostly empty. A power of two serves many lines, but a large
 * problem can have a width that divides its own. */
static int64_t fit_width(const sf_job *job, int64_t width)
{
    const int64_t line = job->geometry->kept.axes[0].extent;
    const bool tailored = sf_deserves_own_kernel(job);
    if (tailored && line < width && wastes(line, sf_ceil_power_of_two(line), WASTED_PART))
        return line;
    while (width > 1 && wastes(line, width, WASTED_PART))
        width /= 2;
    /* A pack of one word saves few loads, and its empty places cost joins. */
    const bool narrows = tailored && width * sf_lead_reach(job, 1) <= (int64_t)sizeof(uint32_t) &&
                         sf_has_dear_joins(job) && wastes(line, width, DEAR_WASTED_PART);
    return narrows && line % (width - 1) == 0 ? width - 1 : width;
}

static int64_t choose_width(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t lead = sf_lead_reach(job, sf_stride_across(geometry, geometry->lead));
    int64_t width = sf_min(SF_VECTOR_SIZE / lead, 2 * SF_VECTOR_SIZE / sf_total_reach(job, false));
    width = sf_floor_power_of_two(sf_min(width, sf_widest_patch(job)));
    /* A stack of large nodes leaves room for few warps, and their arithmetic needs many. */
    const sf_folds *folds = job->folds;
    if (sf_has_large_state(job) ? geometry->reduced.count >= 2 * SPAN_HEIGHT
                                : !folds->exact && folds->state_size >= 4 * lead)
        width = sf_min(width, sf_floor_power_of_two(LARGE_STATE_ROW_BYTES / lead));
    if (lead == 2 && folds->state_size > SF_LARGE_STATE && !folds->exact)
        width = sf_min(width, 2);
    return fit_width(job, width);
}

/* For outputs whose short lines of positions lie side by side. */
static sf_patch choose_lines(const sf_job *job)
{
    const int64_t line = job->geometry->reduced.axes[0].extent;
    /* So short a line would not be worth a node. */
    const bool too_short = line <= 2 && sf_has_dear_joins(job);
    if (sf_stitches_across(job))
        return sf_stitched_patch(job);
    if (!too_short && sf_takes_whole_lines(job))
        return (sf_patch){.width = sf_fill_width(job, line * sf_total_reach(job, true)),
                          .height = line,
                          .restarts = job->folds->exact};
    const int64_t count = job->geometry->reduced.count;
    if (count <= FEW_POSITIONS && count * sf_lead_reach(job, 1) <= FEW_POSITIONS_BYTES)
        return (sf_patch){.width = 1, .height = count};
    return (sf_patch){.width = 1, .height = sf_is_narrow(job) ? ELEMENT_HEIGHT : SPAN_HEIGHT};
}

/* For a problem that deserves its own kernel. */
static int64_t tailor_height(const sf_job *job, int64_t height, int64_t row_bytes, bool aligned)
{
    const sf_folds *folds = job->folds;
    const int64_t rows = job->geometry->reduced.count;
    /* Such nodes leave room for few warps, so each needs more loads in flight. */
    if (rows >= LONG_LINE_OF_ROWS && folds->state_size >= 2 * SF_LARGE_STATE &&
        (row_bytes < SF_VECTOR_SIZE || folds->state_size > SF_HUGE_STATE))
        height = aligned && row_bytes < SF_VECTOR_SIZE ? 2 * height : ELEMENT_HEIGHT;

    if (rows < 2 * sf_max(height, row_bytes < SF_VECTOR_SIZE ? SPAN_HEIGHT : 0))
        return rows;
    if (!sf_is_narrow(job))
        return height;
    if (folds->exact)
        return rows < FEW_PATCHES * height ? sf_divide_up(rows, sf_divide_up(rows, height))
                                           : height;
    return rows < FEW_NARROW_ROWS && rows % height != 0 && sf_has_dear_joins(job) ? rows : height;
}

static samefold_status plan_columns(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const bool tailored = sf_deserves_own_kernel(job);
    if (tailored && geometry->reduced.rank > 1 && sf_runs_down(geometry))
        return sf_plan_tiles(job, choose_lines(job), false);

    sf_patch patch = {.width = choose_width(job), .height = SPAN_HEIGHT};
    const sf_access access = sf_choose_access(job, patch, geometry->lead);
    const int64_t size = sf_lead_reach(job, 1);
    const bool aligned = !access.shifts && access.unit >= sf_min(access.span_size, SF_VECTOR_SIZE);
    /* Several loads for one span each touch every row that the warp is on. */
    if (!aligned && size >= 4 && geometry->kept.axes[0].extent * size < NARROW_ROW_BYTES)
        patch.width = 1;

    const int64_t row_bytes = patch.width * sf_total_reach(job, false);
    if (row_bytes < SF_VECTOR_SIZE / 2)
        patch.height = ELEMENT_HEIGHT;
    else if (row_bytes >= SF_VECTOR_SIZE && !aligned)
        patch.height = SHIFTED_HEIGHT;
    if (tailored)
        patch.height = tailor_height(job, patch.height, row_bytes, aligned);
    return sf_plan_tiles(job, patch, false);
}

const sf_schedule sf_channels = {
    .name = "channels",
    .kinds = SF_FOLD_JOB,
    .style = SF_GPU_STYLE,
    .suits = has_channels,
    .plan = plan_channels,
};

const sf_schedule sf_columns = {
    .name = "columns",
    .kinds = SF_FOLD_JOB,
    .style = SF_GPU_STYLE,
    .plan = plan_columns,
};
