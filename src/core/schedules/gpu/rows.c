/* The GPU strategy for positions that are neighbours in memory, and for every later pass. */

#include "core/schedules/common/trees.h"
#include "core/schedules/gpu/tiles.h"

enum {
    /* A line up to this long is one lane's work: no holes, and nothing to fold between lanes. */
    WHOLE_LINE_BYTES = 80,
    /* If an output has several lines, and those of this many outputs lie side by side, each at most
     * SF_SHORT_LINE_BYTES from the last, lanes are better placed across the outputs. */
    FEWEST_LINES = 4,
    FEWEST_WIDE_LINES = 8,  /* That number for wide elements whose joins are dear. */
    WIDE_LINE_BYTES = 64,   /* That distance for elements wider than a register, */
    SHORT_SPAN_BYTES = 112, /* and for lines that are read as spans. */
    /* In lines of this many patches, too few warps meet the end of one for stitching to pay. */
    UNSTITCHED_LINE_PATCHES = 128,
    /* Elements that are read singly: few enough in a row that a warp stays on a few cache lines,
     * and enough side by side that they share the arithmetic of their offsets. */
    GATHER_HEIGHT = 4,
    GATHER_WIDTH = 4,
    REGISTER_BYTES = 4, /* Even a narrower element fills one. */
    /* A patch this tall leaves few huge nodes to fold between lanes, and still fits in registers.
     */
    HUGE_STATE_HEIGHT = 16,
    TINY_PROBLEM = 1024, /* In elements: a short patch for each lane of one group. */
    /* A later pass's patch of roots, when lanes run down and when they run across. */
    ROOTS_BYTES = 32,
    ROOTS_HEIGHT_ACROSS = 8
};

/* The outputs on a line, and on the lines that follow it closely in the lead. */
static int64_t neighbouring_outputs(const sf_geometry *geometry)
{
    const sf_axis *axes = geometry->kept.axes;
    int count = 1;
    while (count < geometry->kept.rank &&
           sf_abs(axes[count].strides[geometry->lead]) / 2 <
               sf_abs(axes[count - 1].strides[geometry->lead]) * axes[count - 1].extent)
        count++;
    return sf_inner_count(&geometry->kept, count);
}

static bool suits(const sf_job *job)
{
    if (!sf_reads_inputs(job))
        return true;
    const sf_geometry *geometry = job->geometry;
    const sf_axes *reduced = &geometry->reduced;
    const int lead = geometry->lead;
    const int64_t across = sf_lead_reach(job, sf_stride_across(geometry, lead));
    if (!sf_runs_down(geometry)) {
        /* Lanes across outputs that are far apart share nothing, whatever the positions do. */
        const sf_axis *closest = &reduced->axes[sf_closest_axis(reduced, 0, lead)];
        return across > SF_SHORT_LINE_BYTES && sf_lead_reach(job, closest->strides[lead]) < across;
    }
    const bool wide = sf_lead_reach(job, 1) > REGISTER_BYTES;
    const int64_t fewest = wide && sf_has_dear_joins(job) ? FEWEST_WIDE_LINES : FEWEST_LINES;
    /* An output's next line may be closer than the next output's. */
    if (reduced->rank == 1 || neighbouring_outputs(geometry) < fewest ||
        sf_lead_reach(job, reduced->axes[1].strides[lead]) < across)
        return true;
    if (sf_takes_whole_lines(job) || (sf_stitches_across(job) && sf_deserves_own_kernel(job)))
        return across > SHORT_SPAN_BYTES;
    return across > (wide ? WIDE_LINE_BYTES : SF_SHORT_LINE_BYTES);
}

/* Halves a height that would leave more than a third of the patches' places empty, or a fifth of a
 * tall patch's where joins are dear. */
static int64_t fit_height(const sf_job *job, int64_t height, int64_t line)
{
    const int64_t places = sf_round_up(line, height);
    const int64_t part = height >= SF_MAX_PATCH / 2 && sf_has_dear_joins(job) ? 5 : 3;
    return height > 2 && part * (places - line) > places ? height / 2 : height;
}

/* Elements with wide gaps between them are read singly. Unless nodes are large, a patch should then
 * cover no more memory than usual, so that each of a warp's loads stays on a few cache lines. */
static int64_t tallest_over_gaps(const sf_job *job)
{
    const int64_t row = sf_row_bytes(job), size = sf_lead_reach(job, 1);
    const bool has_gaps = row > sf_max(size, SF_VECTOR_SIZE / 2) && row <= SF_PATCH_BYTES;
    if (!has_gaps || job->folds->state_size > sf_min(2 * size, SF_VECTOR_SIZE))
        return SF_MAX_PATCH;
    return sf_max(sf_floor_power_of_two(SF_PATCH_BYTES / row), 2);
}

/* As many single elements of one output as fill a patch's registers. */
static sf_patch gathered_patch(int64_t reach)
{
    return (sf_patch){.width = 1,
                      .height =
                          sf_floor_power_of_two(SF_PATCH_BYTES / sf_max(reach, REGISTER_BYTES))};
}

/* For several short lines, where the order cuts patches without regard to their ends. */
static sf_patch choose_for_crossing(const sf_job *job, int64_t line, int64_t reach)
{
    const int64_t factor = line & -line;
    if (factor * reach >= SF_VECTOR_SIZE && (factor >= GATHER_HEIGHT || !sf_has_large_state(job)))
        return (sf_patch){.width = sf_fill_width(job, factor * reach), .height = factor};

    /* Passing a large node to other lanes costs more than reading a few elements badly. */
    if (job->folds->state_size > REGISTER_BYTES && sf_can_stitch(job))
        return sf_stitched_patch(job);
    if (sf_has_bulky_state(job) && reach <= REGISTER_BYTES)
        return gathered_patch(reach);

    const bool several = job->geometry->kept.axes[0].extent >= GATHER_WIDTH;
    /* Narrow elements fill a taller patch, if it crosses the end of one line at most, or if that
     * saves passing dear nodes between lanes. */
    const bool crosses_once =
        line >= 4 * GATHER_HEIGHT && (!several || job->folds->state_size <= REGISTER_BYTES);
    const bool tall = reach <= SF_NARROW_BYTES && (crosses_once || sf_has_dear_joins(job));
    const int64_t height = reach <= REGISTER_BYTES && !several ? 2 * GATHER_HEIGHT : GATHER_HEIGHT;
    return (sf_patch){.width = sf_fill_width(job, height * sf_max(reach, REGISTER_BYTES)),
                      .height = tall ? 2 * height : height};
}

/* For huge nodes: up to twice as tall, or HUGE_STATE_HEIGHT if dense, while few patches are cut. */
static int64_t heighten(const sf_job *job, int64_t height, int64_t line)
{
    const bool dense = sf_row_bytes(job) == sf_lead_reach(job, 1);
    const int64_t tallest = sf_max(2 * height, dense ? HUGE_STATE_HEIGHT : 0);
    while (height < tallest &&
           (line % (2 * height) == 0 || line >= SF_LONG_LINE_PATCHES * 2 * height))
        height *= 2;
    return height;
}

/* The bytes that a line takes of a patch. Gaps count, since they spread a warp's loads over more
 * cache lines: those between elements, and between outputs that have one line each. */
static int64_t line_footprint(const sf_job *job, int64_t reach)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t stepped = sf_row_bytes(job) <= SF_PATCH_BYTES ? sf_row_bytes(job) : 0;
    const int64_t bytes = geometry->reduced.axes[0].extent * sf_max(reach, stepped);
    const int64_t across = sf_lead_reach(job, sf_stride_across(geometry, geometry->lead));
    return geometry->reduced.rank == 1 && sf_runs_down(geometry) ? sf_max(bytes, across) : bytes;
}

static sf_patch choose_patch(const sf_job *job)
{
    const sf_axes *reduced = &job->geometry->reduced;
    const int64_t line = reduced->axes[0].extent, reach = sf_total_reach(job, true);
    const bool exact = job->folds->exact;
    sf_patch patch = {.width = 1,
                      .height = sf_floor_power_of_two(
                          sf_clamp(SF_PATCH_BYTES / reach, GATHER_HEIGHT, SF_MAX_PATCH)),
                      .restarts = exact && reduced->rank > 1};
    /* A tiny problem's time goes in fetching its code, and a short patch has less. */
    if (reduced->count * job->geometry->kept.count <= TINY_PROBLEM)
        patch.height = GATHER_HEIGHT;
    if (!sf_deserves_own_kernel(job))
        return patch;
    if (job->folds->state_size > SF_HUGE_STATE && reach >= REGISTER_BYTES)
        patch.height = heighten(job, patch.height, line);

    if (line >= SF_LONG_LINE_PATCHES * patch.height)
        patch.height = sf_min(patch.height, tallest_over_gaps(job));
    /* A line of a few narrow elements, with no other output's beside it, is not worth a patch. */
    if (patch.restarts && reach <= SF_NARROW_BYTES && line <= GATHER_HEIGHT &&
        job->geometry->kept.axes[0].extent == 1)
        return gathered_patch(reach);

    if (reduced->rank == 1 || patch.restarts) {
        const bool whole = line * reach <= WHOLE_LINE_BYTES && line <= SF_MAX_PATCH;
        patch.height = whole ? line : fit_height(job, patch.height, line);
    } else if (job->folds->state_size > SF_HUGE_STATE && reach > REGISTER_BYTES && line > 2 &&
               line < SF_LONG_LINE_PATCHES * HUGE_STATE_HEIGHT) {
        patch.height = HUGE_STATE_HEIGHT;
    } else if (line < SF_LONG_LINE_PATCHES * patch.height && line % patch.height != 0) {
        return choose_for_crossing(job, line, reach);
    } else {
        patch.stitches = reach <= SF_NARROW_BYTES && line < UNSTITCHED_LINE_PATCHES * patch.height;
    }
    if (patch.height == line)
        patch.width = sf_fill_width(job, line_footprint(job, reach));
    return patch;
}

static samefold_status plan(const sf_job *job)
{
    if (sf_reads_inputs(job))
        return sf_plan_tiles(job, choose_patch(job), true);
    const int64_t down =
        sf_clamp(ROOTS_BYTES / job->folds->state_size, GATHER_HEIGHT, SF_TALLEST_ROOTS);
    const sf_patch patch = {.width = 1,
                            .height = job->roots.in_rows ? ROOTS_HEIGHT_ACROSS
                                                         : sf_floor_power_of_two(down)};
    return sf_plan_tiles(job, patch, !job->roots.in_rows);
}

const sf_schedule sf_rows = {
    .name = "rows",
    .kinds = SF_FOLD_JOB | SF_ROOTS_JOB,
    .style = SF_GPU_STYLE,
    .suits = suits,
    .plan = plan,
};
