#include "core/schedules/pairs/tiling.h"

#include "core/problem/types.h"
#include "core/schedules/common/traits.h"
#include "core/schedules/gpu/limits.h"

enum {
    GPU_GROUP_SIZE = 128,
    /* With this many outputs to a lane, reading the shared inputs takes little of its time. */
    GPU_WIDTH = 4,
    /* A CPU's lane stages the positions alone, so it takes as many outputs as its first cache
       holds. */
    CPU_WIDTH = 256,
    CPU_OWN_BYTES = 16 << 10,
    /* A lane's own inputs: the bytes that leave room for many warps, those that its registers
     * hold, and the most that it may have. */
    LIGHT_OWN_BYTES = 256,
    UNSPILLED_OWN_BYTES = 768,
    LARGEST_OWN_BYTES = 1024,
    LONGEST_PART = 512,
    /* With more, two outputs would not fit in its registers, so a long inner axis is split. */
    PART_BYTES = 256,
    /* From this length on, a lane's outputs take the inner axis together. Its elements are so few
     * instructions each that twice as many are unrolled. */
    LONG_INNER_AXIS = 16,
    /* The elements that are unrolled together. More would overflow the instruction cache. */
    GPU_UNROLLED_ELEMENTS = 256,
    CPU_UNROLLED_ELEMENTS = 16,
    TALLEST_PATCH = 16,
    /* 16 KiB, with room to spare for padding and for the smaller inputs. */
    STAGED_BYTES = 20 << 10,
    MOST_STAGED = 256,
    /* So many groups for each compute unit that the last to finish leave little of it idle. */
    GROUPS_PER_UNIT = 32
};

int64_t sf_inner_elements(const sf_problem *problem, const sf_operand *input)
{
    return problem->nest.length > 0 && input->strides[problem->nest.axis] != 0
               ? problem->nest.length
               : 1;
}

sf_sides sf_find_sides(const sf_problem *problem, const sf_geometry *geometry)
{
    sf_sides found = {0};
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *input = &problem->operands[i];
        if (!sf_is_input_or_mask(input))
            continue;
        bool goes_down = false;
        for (int axis = 0; axis < geometry->reduced.rank; axis++)
            goes_down |= geometry->reduced.axes[axis].strides[i] != 0;
        const bool goes_across = sf_stride_across(geometry, i) != 0;
        const int64_t size = sf_type(input->layout.type)->size;
        found.overlap |= goes_down && goes_across;
        *(goes_down ? &found.shared : &found.own) |= UINT64_C(1) << i;
        /* A narrow element fills a register. */
        found.own_bytes += goes_down ? 0 : sf_inner_elements(problem, input) * sf_max(size, 4);
    }
    return found;
}

/* The lanes that share the inner axis; see kernels/parts/pairs/seats.cl. They are a power of two,
 * so an axis that one lane can hold is split only if it nearly fills them. */
static int64_t choose_parts(const sf_job *job, const sf_problem *problem, const sf_sides *inputs)
{
    const int64_t subgroup = job->device->subgroup_size;
    if (job->style != SF_GPU_STYLE || sf_group_size(job, GPU_GROUP_SIZE) < subgroup)
        return 1;
    const int64_t room = sf_ceil_power_of_two(sf_max(inputs->own_bytes, PART_BYTES));
    const bool pays = inputs->own_bytes > UNSPILLED_OWN_BYTES || inputs->own_bytes > room / 8 * 7;
    const int64_t parts = pays ? room / PART_BYTES : 1;
    /* A part must fill a vector of any type. */
    const int64_t most = sf_min(subgroup, problem->nest.length / SF_VECTOR_SIZE);
    return sf_floor_power_of_two(
        sf_clamp(sf_override(job->overrides->rounds, parts), 1, sf_max(most, 1)));
}

static int64_t part_length(const sf_problem *problem, int64_t parts)
{
    return parts > 1 ? sf_ceil_power_of_two(problem->nest.length) / parts
                     : sf_max(problem->nest.length, 1);
}

/* The bytes of local memory that a position takes, at most. */
static int64_t staged_bytes(const sf_problem *problem, const sf_sides *inputs, int64_t parts)
{
    int64_t bytes = 0;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *input = &problem->operands[i];
        if (!(inputs->shared >> i & 1))
            continue;
        const int64_t size = sf_type(input->layout.type)->size;
        bytes += parts > 1 && sf_inner_elements(problem, input) > 1
                     ? parts * (part_length(problem, parts) * size + SF_VECTOR_SIZE)
                     : sf_inner_elements(problem, input) * size;
    }
    return bytes;
}

sf_pair_tiling sf_choose_pair_tiling(const sf_job *job, const sf_sides *inputs)
{
    const sf_geometry *geometry = job->geometry;
    const bool gpu = job->style == SF_GPU_STYLE;
    const int64_t line = geometry->kept.axes[0].extent, positions = geometry->reduced.count;
    sf_pair_tiling chosen = {.parts = choose_parts(job, job->problem, inputs)};
    chosen.part_length = part_length(job->problem, chosen.parts);
    const int64_t lanes = chosen.parts > 1 ? GPU_GROUP_SIZE : sf_ceil_power_of_two(line);
    chosen.group_size = gpu ? sf_group_size(job, sf_min(GPU_GROUP_SIZE, lanes)) : 1;
    chosen.seats = chosen.group_size / chosen.parts;
    const int64_t own_bytes = sf_max(inputs->own_bytes / chosen.parts, 1);
    const int64_t light = sf_max(LIGHT_OWN_BYTES / own_bytes, own_bytes <= PART_BYTES ? 2 : 1);
    const int64_t widest = sf_has_large_state(job) ? GPU_WIDTH / 2 : GPU_WIDTH;
    const int64_t width = gpu ? sf_clamp(sf_min(light, line / chosen.seats), 1, widest)
                              : sf_clamp(sf_min(CPU_OWN_BYTES / sf_max(inputs->own_bytes, 1),
                                                line / job->device->compute_units),
                                         SF_SHORTEST_PAIR_LINE, CPU_WIDTH);
    chosen.width = sf_floor_power_of_two(sf_override(job->overrides->width, width));

    const bool is_long = job->problem->nest.length >= LONG_INNER_AXIS;
    chosen.together = gpu && is_long ? chosen.width : 1;

    const int64_t unrolled =
        (gpu ? (GPU_UNROLLED_ELEMENTS << is_long) / chosen.width : CPU_UNROLLED_ELEMENTS) /
        chosen.part_length;
    /* A CPU does not vectorise a patch that is cut short, so a short chunk must have none. */
    const int64_t tallest =
        gpu || positions >= SF_MANY_POSITIONS ? positions : positions & -positions;
    const int64_t height = sf_clamp(sf_min(unrolled, tallest), 1, TALLEST_PATCH);
    const int64_t room = sf_min(STAGED_BYTES, job->device->local_memory_size / 2);
    chosen.staged = sf_floor_power_of_two(sf_clamp(
        room / sf_max(staged_bytes(job->problem, inputs, chosen.parts), 1), 1, MOST_STAGED));
    chosen.height =
        sf_floor_power_of_two(sf_min(sf_override(job->overrides->height, height), chosen.staged));

    chosen.tiles_per_line = sf_divide_up(line, chosen.seats * chosen.width);
    chosen.tiles = geometry->kept.count / line * chosen.tiles_per_line;
    const int64_t chunks = sf_divide_up(GROUPS_PER_UNIT * job->device->compute_units, chosen.tiles);
    const int64_t steps =
        sf_override(job->overrides->steps,
                    sf_max(sf_divide_up(positions, chunks), MOST_STAGED) / chosen.height);
    chosen.chunk_length = chosen.height * sf_min(sf_ceil_power_of_two(steps), 1 << SF_PAIR_DEPTH);
    if (chunks == 1 && job->overrides->steps == 0)
        chosen.chunk_length = chosen.height << SF_PAIR_DEPTH;
    return chosen;
}

bool sf_pairs_fit(const sf_job *job, const sf_problem *problem, const sf_sides *inputs,
                  bool may_split)
{
    const int64_t parts = may_split ? choose_parts(job, problem, inputs) : 1;
    return part_length(problem, parts) <= LONGEST_PART &&
           inputs->own_bytes <= LARGEST_OWN_BYTES * parts &&
           staged_bytes(problem, inputs, parts) <= job->device->local_memory_size / 2;
}
