#include "core/partial/version1.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/folds/folds.h"
#include "core/host/floats.h"
#include "core/partial/damage.h"
#include "core/problem/subtrees.h"
#include "core/problem/types.h"
#include "core/source/comparisons.h"

/* ---- Members, laid out as in a C struct ------------------------------------------------------ */

/* One fold's node, in the old layout and the new. */
typedef struct conversion {
    const sf_fold *fold;
    const char *from;
    char *to;
    int read, written; /* Bytes so far. */
    int alignment;     /* Of the old node. */
    int real_size;
    sf_old_node old; /* What has been read. */
} conversion;

static void take(conversion *node, void *member, int size)
{
    node->read = (int)sf_round_up(node->read, size);
    memcpy(member, node->from + node->read, (size_t)size);
    node->read += size;
    node->alignment = (int)sf_max(node->alignment, size);
}

static void put(conversion *node, const void *member, int size)
{
    node->written = (int)sf_round_up(node->written, size);
    memcpy(node->to + node->written, member, (size_t)size);
    node->written += size;
}

static double take_real(conversion *node)
{
    float narrow = 0;
    double wide = 0;
    take(node, node->real_size == sizeof narrow ? (void *)&narrow : &wide, node->real_size);
    return node->real_size == sizeof narrow ? narrow : wide;
}

static void put_real(conversion *node, double wide)
{
    const float narrow = (float)wide;
    put(node, node->real_size == sizeof narrow ? (const void *)&narrow : &wide, node->real_size);
}

/* A real or a complex number. */
typedef struct numeric {
    int part_count;
    double parts[2];
} numeric;

static numeric take_number(conversion *node)
{
    numeric x = {.part_count = sf_type(node->fold->value_type)->kind == SF_COMPLEX ? 2 : 1};
    for (int i = 0; i < x.part_count; i++)
        node->old.parts[i] = x.parts[i] = take_real(node);
    return x;
}

static void put_scaled(conversion *node, numeric x, double factor)
{
    for (int i = 0; i < x.part_count; i++)
        put_real(node, x.parts[i] * factor);
}

/* ---- States ---------------------------------------------------------------------------------- */

static void convert_product(conversion *node)
{
    const numeric product = take_number(node);
    int32_t exponents[2] = {0};
    for (int i = 0; i < product.part_count; i++) {
        const double part = product.parts[i];
        exponents[i] = isfinite(part) && part != 0 ? ilogb(part) : 0;
        put_real(node, ldexp(part, -exponents[i]));
    }
    for (int i = 0; i < product.part_count; i++)
        put(node, &exponents[i], sizeof exponents[i]);
}

static void convert_mean(conversion *node)
{
    const numeric sum = take_number(node);
    put_scaled(node, sum, 1);
    put_scaled(node, sum, 0x1p-64);
}

static void convert_logsumexp(conversion *node)
{
    put_scaled(node, take_number(node), 1);
    node->old.sum = take_real(node);
    put_real(node, fmax(node->old.sum - 1, 0));
}

/* Writes the integer nearest to a mean as the pivot, and the rest as the offset. */
static void put_integer_mean(conversion *node, double mean)
{
    const sf_type_info *type = sf_type(node->fold->value_type);
    const double end = ldexp(1, 8 * type->size - type->is_signed);
    const double pivot =
        fmin(fmax(rint(mean), type->is_signed ? -end : 0), floor(nextafter(end, 0)));
    const uint64_t bits = pivot < 0 ? (uint64_t)(int64_t)pivot : (uint64_t)pivot;
    put(node, &bits, type->size);
    put_real(node, (mean - pivot) / 4);
}

static void put_moments(conversion *node, numeric mean, double deviations)
{
    if (sf_is_floating(node->fold->value_type)) {
        put_scaled(node, mean, 0.25);
        put_scaled(node, (numeric){.part_count = mean.part_count}, 1);
    } else {
        put_integer_mean(node, mean.parts[0]);
    }
    const int shift = node->real_size == sizeof(float) ? 180 : 1200;
    put_real(node, deviations);
    put_real(node, ldexp(deviations, -shift));
    if (node->fold->form.scales > 2)
        put_real(node, ldexp(deviations, shift));
}

/* Writes the sums of small integers and of their squares. They are first rounded to integers about
 * the integer nearest to the mean, where they are smallest, and then moved to 0 exactly. The limits
 * only keep senseless bytes from overflowing. */
static void put_sums(conversion *node, double mean, double deviations, int64_t count)
{
    const int64_t n = sf_clamp(count, 0, INT64_C(1) << 46);
    mean = fmin(fmax(mean, INT16_MIN), UINT16_MAX);
    const double centre = rint(mean), excess = rint((mean - centre) * (double)n);
    /* No integer is larger than its square, and so the variance cannot become negative. */
    const double squares =
        fmin(fmax(rint(deviations + excess * excess / fmax((double)n, 1)), fabs(excess)), 0x1p80);
    const int64_t sum = n * (int64_t)centre + (int64_t)excess;

    /* The move adds centre * (sum + excess), whose factors have one sign. */
    const uint64_t a = (uint64_t)fabs(centre), b = (uint64_t)sf_abs(sum + (int64_t)excess);
    const uint64_t low = a * b + (uint64_t)fmod(squares, 0x1p64);
    const uint64_t high = ((a * (b >> 32) + (a * (uint32_t)b >> 32)) >> 32) +
                          (uint64_t)(squares / 0x1p64) + (low < a * b);
    put(node, &sum, sizeof sum);
    put(node, &low, sizeof low);
    put(node, &high, sizeof high);
}

static void convert_moments(conversion *node)
{
    const numeric mean = take_number(node);
    node->old.sum = fabs(take_real(node));
    take(node, &node->old.count, sizeof node->old.count);
    if (node->fold->form.sums > 0)
        put_sums(node, mean.parts[0], node->old.sum, node->old.count);
    else
        put_moments(node, mean, node->old.sum);
    put(node, &node->old.count, sizeof node->old.count);
}

static void convert_node(conversion *node)
{
    const sf_fold *fold = node->fold;
    if (fold->op == SAMEFOLD_VAR || fold->op == SAMEFOLD_STD) {
        convert_moments(node);
    } else if (fold->op == SAMEFOLD_LOGSUMEXP) {
        convert_logsumexp(node);
    } else if (fold->op == SAMEFOLD_PROD && sf_is_floating(fold->value_type)) {
        convert_product(node);
    } else if (fold->op == SAMEFOLD_MEAN && sf_is_floating(fold->value_type)) {
        convert_mean(node);
    } else {
        memcpy(node->to, node->from, (size_t)fold->node_size);
        if (fold->result->reading == SF_READ_ROUNDED)
            take_number(node); /* Only to be judged. */
        node->read = fold->node_size;
        return;
    }
    if (fold->tallied) {
        int64_t tally = 0;
        take(node, &tally, sizeof tally);
        put(node, &tally, sizeof tally);
    }
}

/* Converts the node of all the folds, adds to each one's evidence, and returns its old size. */
static uint32_t convert_nodes(const sf_folds *folds, const char *from, char *to, bool is_single,
                              sf_evidence *seen)
{
    uint32_t old_size = 0;
    for (const sf_fold *fold = folds->folds; fold < folds->folds + folds->count; fold++) {
        conversion node = {.fold = fold,
                           .from = from + old_size,
                           .to = to,
                           .alignment = sizeof(uint32_t),
                           .real_size = sf_type(fold->real_type)->size,
                           .old.is_single = is_single};
        convert_node(&node);
        sf_note_old_node(seen++, fold, &node.old);
        old_size += (uint32_t)sf_round_up(node.read, node.alignment);
        to += sf_round_up(fold->node_size, sizeof(uint32_t));
    }
    return old_size;
}

/* ---- Partials -------------------------------------------------------------------------------- */

#define REFUSE(number, reason, ...)                                                                \
    SF_FAIL(SAMEFOLD_ERROR_DATA, "partial %" PRIu32 " was made by Samefold 0.1, which " reason,    \
            number, __VA_ARGS__)

static samefold_status check_value_types(const sf_problem *problem, uint32_t number)
{
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        const samefold_type old = result->default_value_type;
        if (sf_rounds_once(result))
            return REFUSE(number, "had no %s", sf_operator(result->op)->name);
        const bool is_reread =
            result->reading != SF_READ_AS_C && result->reading != SF_READ_ROUNDED;
        if (old && (sf_recorded_value_type(result) != old || result->check != SF_NO_CHECK ||
                    result->mixes_integers || is_reread))
            return REFUSE(
                number,
                "converted the values of result %d to %s. If they all fit that type, give "
                "it as the result's value_type; if not, compute the partial again",
                i, sf_type(old)->name);
    }
    return SAMEFOLD_OK;
}

static bool has_mixed_comparison(const sf_problem *problem)
{
    bool found = sf_has_mixed_comparison(problem, problem->where) ||
                 sf_has_mixed_comparison(problem, problem->body);
    for (int i = 0; i < problem->result_count; i++)
        found = found || sf_has_mixed_comparison(problem, problem->results[i].value);
    return found;
}

/* A comparison was sound if only scalars could have made a side negative, and none is. */
static samefold_status check_comparisons(const sf_problem *problem, uint32_t number)
{
    if (!has_mixed_comparison(problem))
        return SAMEFOLD_OK;
    sf_problem known = *problem;
    for (int i = known.array_count; i < known.operand_count; i++) {
        sf_operand *scalar = &known.operands[i];
        const sf_type_info *type = sf_type(scalar->layout.type);
        if (type->kind == SF_INTEGER && type->is_signed &&
            !(scalar->place.value[0] >> (8 * type->size - 1) & 1))
            scalar->layout.type = SAMEFOLD_U16; /* C promotes it to an int that is not negative. */
    }
    if (has_mixed_comparison(&known))
        return REFUSE(number, "could take a negative number as unsigned in %s; compute it again",
                      "a comparison");
    return SAMEFOLD_OK;
}

static bool has_norm2(const sf_folds *folds)
{
    for (int i = 0; i < folds->count; i++)
        if (folds->folds[i].op == SAMEFOLD_NORM2)
            return true;
    return false;
}

static uint32_t old_node_size(const sf_folds *folds)
{
    enum { ROOM = SAMEFOLD_MAX_RESULTS * (SAMEFOLD_MAX_STATE_SIZE + SF_VECTOR_SIZE) };
    const char zeros[ROOM] = {0};
    char converted[ROOM];
    sf_evidence unused[SAMEFOLD_MAX_RESULTS] = {0};
    return convert_nodes(folds, zeros, converted, false, unused);
}

samefold_status sf_upgrade_version1(const sf_problem *problem, const sf_header *expected,
                                    const samefold_partial *partial, uint32_t number,
                                    sf_header *header, samefold_partial *upgraded)
{
    SF_DEFAULT_FLOATS();
    SF_TRY(check_value_types(problem, number));
    SF_TRY(check_comparisons(problem, number));
    sf_folds folds;
    sf_partial_folds_make(&folds, problem);
    sf_header old = *expected;
    old.node_size = old_node_size(&folds);
    if (header->fingerprint == old.fingerprint && header->node_size < old.node_size &&
        has_norm2(&folds))
        return REFUSE(number, "left too little room for %s of these types; compute it again",
                      "norm2");
    SF_TRY(sf_partial_match(partial, number, header, &old));

    header->version = expected->version;
    header->node_size = expected->node_size;
    SF_TRY(sf_partial_allocate(upgraded, header));
    const int nodes = sf_subtree_count(header->begin, header->end);
    const char *from = sf_partial_records(partial);
    char *to = sf_partial_records(upgraded);
    for (int64_t output = 0; output < header->output_count; output++) {
        sf_evidence seen[SAMEFOLD_MAX_RESULTS] = {0};
        for (int i = 0; i < nodes; i++, to += header->node_size) {
            /* Only an odd end of the range leaves a position on its own. */
            const bool is_single =
                (i == 0 && header->begin % 2 != 0) || (i == nodes - 1 && header->end % 2 != 0);
            from += convert_nodes(&folds, from, to, is_single, seen);
        }
        for (int i = 0; i < folds.count; i++)
            if (sf_is_damaged(&seen[i], &folds.folds[i]))
                return REFUSE(number,
                              "may have lost the %s of output %" PRId64
                              " to rounding, overflow or underflow; compute it again",
                              sf_operator(folds.folds[i].op)->name, output);
    }
    return SAMEFOLD_OK;
}
