#include "core/schedules/common/traits.h"

#include "core/problem/types.h"

/* Below this many elements, a run takes less time than another compile could ever save. */
enum { OWN_KERNEL_ELEMENTS = 1 << 16 };

bool sf_runs_down(const sf_geometry *geometry)
{
    const int64_t down = sf_abs(sf_stride_down(geometry, geometry->lead));
    const int64_t across = sf_abs(sf_stride_across(geometry, geometry->lead));
    if (geometry->kept.count == 1 || geometry->reduced.count == 1)
        return geometry->kept.count == 1;
    /* Outputs that share their elements favour neither way, unless positions are far apart. */
    if (across == 0)
        return down <= 1 && !geometry->gathers_rows;
    return down <= across && (down != 0 || across != 1);
}

bool sf_lines_follow_across(const sf_geometry *geometry, int axis)
{
    return geometry->reduced.rank > 1 && geometry->kept.rank > axis &&
           sf_abs(geometry->kept.axes[axis].strides[geometry->lead]) <
               sf_abs(geometry->reduced.axes[1].strides[geometry->lead]);
}

int64_t sf_element_size(const sf_job *job, int array)
{
    return sf_type(job->problem->operands[array].layout.type)->size;
}

int64_t sf_lead_reach(const sf_job *job, int64_t stride)
{
    return sf_max(sf_abs(stride), 1) * sf_element_size(job, job->geometry->lead);
}

bool sf_is_narrow(const sf_job *job)
{
    return sf_lead_reach(job, 1) <= SF_NARROW_BYTES;
}

int64_t sf_row_bytes(const sf_job *job)
{
    return sf_lead_reach(job, sf_stride_down(job->geometry, job->geometry->lead));
}

int64_t sf_total_reach(const sf_job *job, bool down)
{
    const sf_problem *problem = job->problem;
    int64_t total = 0;
    for (int i = 0; i < problem->array_count; i++) {
        const int64_t size = sf_element_size(job, i);
        const int64_t stride =
            sf_abs(down ? sf_stride_down(job->geometry, i) : sf_stride_across(job->geometry, i));
        /* Elements that are not loaded as spans fill a register each. */
        if (sf_is_per_element(problem, &problem->operands[i]) && stride != 0)
            total += stride == 1 || stride * size <= SF_VECTOR_SIZE / 2 ? stride * size
                                                                        : sf_max(size, 4);
    }
    return sf_max(total, sf_lead_reach(job, 1));
}

int64_t sf_node_registers(const sf_job *job)
{
    return sf_round_up(job->folds->state_size, 4);
}

bool sf_deserves_own_kernel(const sf_job *job)
{
    return job->geometry->kept.count * job->geometry->reduced.count >= OWN_KERNEL_ELEMENTS;
}
