#include "core/schedules/cpu/bundles.h"

#include "core/problem/types.h"

enum {
    /* A strand's patch is unrolled whole. These bound its leaves, their states, and its inputs. */
    MOST_LEAVES = 32,
    LEAF_BYTES = 512,
    INPUT_BYTES = 128,
    /* A row up to this long is a single patch. */
    SHORT_ROW = 40,
    /* Copying gaps beats gathering while one element in this many is wanted. */
    SPARSEST_SPAN = 4,
    /* A larger state fills the registers, so a bundle is folded one register's width at a time. */
    SMALL_STATE = 16
};

int64_t sf_input_bytes(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    int64_t size = 0;
    for (int i = 0; i < problem->array_count; i++)
        size += sf_is_input_or_mask(&problem->operands[i]) ? sf_element_size(job, i) : 0;
    return sf_max(size, 1);
}

/* The most positions in a patch, with all its bounds scaled to `leaves` from MOST_LEAVES. */
static int64_t tallest_patch(const sf_job *job, int64_t leaves)
{
    const int64_t room =
        sf_min(LEAF_BYTES / job->folds->state_size, INPUT_BYTES / sf_input_bytes(job));
    return sf_divide_up(sf_min(room * leaves / MOST_LEAVES, leaves), sf_cpu_channels(job));
}

int64_t sf_tallest_patch(const sf_job *job)
{
    return tallest_patch(job, MOST_LEAVES);
}

bool sf_has_one_patch(const sf_job *job)
{
    const sf_axes *positions = &job->geometry->reduced;
    return positions->rank == 1 && positions->count <= tallest_patch(job, SHORT_ROW) &&
           !sf_is_ranged(job->problem);
}

/* Narrow elements are shifted out of 32-bit words, except f16, which is converted from a vector of
 * its own. */
static int word_bits(samefold_type type)
{
    return type == SAMEFOLD_F16 ? 16 : 8 * (int)sf_max(sf_type_alignment(type), 4);
}

sf_sheet_steps sf_choose_sheet_steps(const sf_job *job, int operand, int64_t width)
{
    const sf_sheet_steps own = {.down = sf_stride_down(job->geometry, operand),
                                .across = width > 1 ? sf_stride_across(job->geometry, operand) : 1};
    const int64_t row = sf_abs(own.down);
    /* Such strides are constants in the kernel. A map could be overwriting a gap. */
    const bool is_span = sf_abs(own.across) == 1 && row >= width &&
                         row <= sf_min(SPARSEST_SPAN * width, SF_LONGEST_PATTERN) &&
                         (row == width || !sf_stays_inside(job->problem));
    return is_span ? own : (sf_sheet_steps){.down = width, .across = 1};
}

static void add_sheets(sf_draft *draft, int64_t width)
{
    const sf_job *job = draft->job;
    for (int i = 0; i < job->problem->array_count; i++) {
        if (!sf_is_input_or_mask(&job->problem->operands[i]))
            continue;
        const samefold_type type = job->problem->operands[i].layout.type;
        const sf_parameter size = SF_WITH(SF_SIZE, sf_type(type)->size);
        const sf_parameter bits = SF_WITH(SF_WORD_BITS, word_bits(type));
        const sf_sheet_steps steps = sf_choose_sheet_steps(job, i, width);
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_ELEMENTS_UNPACK, i, size, bits);
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_CPU_SHEET, i, size, bits,
                       SF_WITH(SF_STEP_DOWN, steps.down), SF_WITH(SF_STEP_ACROSS, steps.across));
    }
}

void sf_begin_bundles(sf_draft *draft, const sf_job *job, sf_cpu_tile *tile, int64_t strands)
{
    const bool at_once = job->folds->state_size <= SMALL_STATE || tile->whole_height;
    tile->vector_length = at_once ? strands : sf_vector_length(job, strands);
    sf_begin_cpu_pass(draft, job, tile);
    SF_SET(draft, SF_STRANDS, strands);
    sf_add_nodes(draft, strands * tile->patch.width, SF_PRIVATE_VECTORS);
    add_sheets(draft, tile->patch.width);
}
