#include "core/partial/damage.h"

#include <float.h>
#include <math.h>

#include "core/problem/types.h"

/* The limits of an accumulator. */
typedef struct limits {
    double roundoff;
    double half_digits; /* The roundoff's square root. */
    double least_normal;
    double least_distinct; /* From here up, the square of the gap to a neighbour is not 0. */
} limits;

static limits limits_of(const sf_fold *fold)
{
    return fold->real_type == SAMEFOLD_F32 ? (limits){0x1p-24, 0x1p-12, FLT_MIN, 0x1p-50}
                                           : (limits){0x1p-53, 0x1p-26, DBL_MIN, 0x1p-484};
}

/* Whether the elements can be so large, or so small, that their squares leave the range. */
static bool has_full_range(const sf_fold *fold)
{
    const sf_result *result = fold->result;
    if (fold->real_type == SAMEFOLD_F64)
        return sf_is_double(result->value_type);
    return result->value_type != SAMEFOLD_F16 || result->value_operand < 0;
}

static void note_moments(sf_evidence *seen, const sf_old_node *node)
{
    const double share = (double)node->count / (seen->count + (double)node->count);
    const double gap[] = {node->parts[0] - seen->centre[0], node->parts[1] - seen->centre[1]};
    seen->sum =
        hypot(hypot(seen->sum, sqrt(node->sum)), hypot(gap[0], gap[1]) * sqrt(seen->count * share));
    for (int i = 0; i < 2; i++)
        seen->centre[i] += gap[i] * share;
    seen->count += (double)node->count;
    seen->combined |= node->count > 1;
    seen->deviates |= node->sum > 0;
}

static void note_exponentials(sf_evidence *seen, const sf_old_node *node)
{
    const double peak = node->parts[0], before = seen->count > 0 ? seen->centre[0] : peak;
    seen->centre[0] = fmax(before, peak);
    seen->sum = seen->sum * exp(before - seen->centre[0]) + node->sum * exp(peak - seen->centre[0]);
    seen->count++;
    seen->combined |= !node->is_single;
}

void sf_note_old_node(sf_evidence *seen, const sf_fold *fold, const sf_old_node *node)
{
    const bool is_finite =
        isfinite(node->parts[0]) && isfinite(node->parts[1]) && isfinite(node->sum);
    const double size = fmax(fabs(node->parts[0]), fabs(node->parts[1]));
    /* Each value was narrowed to f32, which could make it infinite. */
    seen->left_range |= fold->result->reading == SF_READ_ROUNDED && !is_finite &&
                        !(fold->op == SAMEFOLD_LOGSUMEXP && node->parts[0] == -INFINITY);
    switch (fold->op) {
    case SAMEFOLD_PROD:
        seen->left_range |=
            !node->is_single && (!is_finite || (sf_is_floating(fold->result->value_type) &&
                                                size < limits_of(fold).least_normal));
        break;
    case SAMEFOLD_LOGSUMEXP:
        if (node->parts[0] != -INFINITY)
            note_exponentials(seen, node);
        break;
    default:
        seen->left_range |= !node->is_single && !is_finite && has_full_range(fold);
        if (node->count > 0)
            note_moments(seen, node);
    }
}

/* Each mean was rounded to the accumulator, and so was each integer. */
static bool moments_are_lost(const sf_evidence *seen, const sf_fold *fold)
{
    enum { FEW = 8 }; /* Fewer elements than this can lie close together by chance. */
    const limits limit = limits_of(fold);
    const double size = fmax(fabs(seen->centre[0]), fabs(seen->centre[1]));
    const double spread = seen->sum / sqrt(fmax(seen->count, 1));
    const bool rounded =
        seen->deviates || (!sf_is_floating(fold->value_type) && size * limit.roundoff >= 1);
    if (rounded && spread < size * (seen->count < FEW ? 16 * limit.roundoff : limit.half_digits))
        return true;
    /* Elements such as 1e-25 and -1e-25 left the same bytes as zeros did. */
    const bool may_be_tiny = sf_is_floating(fold->result->value_type) && has_full_range(fold);
    const bool may_differ = seen->deviates || (may_be_tiny && size < limit.least_distinct);
    return fold->op == SAMEFOLD_STD && seen->combined && may_differ &&
           spread < sqrt(limit.least_normal);
}

bool sf_is_damaged(const sf_evidence *seen, const sf_fold *fold)
{
    if (seen->left_range)
        return true;
    if (fold->op == SAMEFOLD_VAR || fold->op == SAMEFOLD_STD)
        return moments_are_lost(seen, fold);
    /* The sum included the greatest element's 1, beside which a small rest was rounded away. */
    return fold->op == SAMEFOLD_LOGSUMEXP && seen->combined &&
           fabs(seen->centre[0]) + (seen->sum - 1) < limits_of(fold).half_digits;
}
