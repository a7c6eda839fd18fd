/* Each function uses a construct in the way that the real kernels do, and says whether the answer
 * came out right. `numbers` holds 0, 1, 2 and so on. The compiler cannot know that, so it has to
 * generate the code. */

//! needs trial/paper.cl
//! needs dialect/subgroups.cl if SF_SUBGROUP_SIZE
//! settings SF_WIDE_ATOMICS

/* ---- In one lane ---- */

/* It has padding, as the state of an argmin of i64 has. */
typedef struct {
    i64 sum;
    i32 last;
} sf_trial_node;

FUNCTION sf_trial_node sf_trial_leaf(u32 number)
{
    const sf_trial_node leaf = {1 << number, (i32)number};
    return leaf;
}

FUNCTION sf_trial_node sf_trial_join(sf_trial_node left, sf_trial_node right)
{
    left.sum += right.sum;
    left.last = right.last;
    return left;
}

/* A tree in an unrolled loop, and then one on a stack that is indexed at run time. */
FUNCTION bool sf_copies_structs(GLOBAL const u32 *numbers)
{
    sf_trial_node nodes[4], stack[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        nodes[i] = sf_trial_leaf(numbers[i]);
    UNROLL
    for (int i = 0; i < 4; i += 2)
        nodes[i] = sf_trial_join(nodes[i], nodes[i + 1]);
    const sf_trial_node root = sf_trial_join(nodes[0], nodes[2]);

    stack[3] = sf_trial_leaf(0);
    NO_UNROLL
    for (u32 i = 0; i < numbers[8]; i++) {
        sf_trial_node node = sf_trial_leaf(i);
        int level = 0;
        for (; i >> level & 1; level++)
            node = sf_trial_join(stack[level], node);
        stack[level] = node;
    }
    return root.sum == 15 && root.last == 3 && stack[3].sum == 255 && stack[3].last == 7;
}

FUNCTION bool sf_reads_words_as_structs(GLOBAL const u32 *numbers)
{
    const sf_u32x4 vector = *(GLOBAL const sf_u32x4 *)(numbers + 4);
    union {
        u32 words[4];
        sf_trial_node node;
    } image = {{vector.x, vector.y, vector.z, vector.w}};
    const bool read = image.node.sum == 0x500000004 && image.node.last == 6;
    image.node = sf_trial_leaf(numbers[3]);
    return read && image.words[0] == 8 && image.words[1] == 0 && image.words[2] == 3;
}

FUNCTION bool sf_computes_integers(GLOBAL const u32 *numbers)
{
    const u32 one = numbers[1];
    const u64 x = (u64)0x9e3779b97f4a7c15 * one;
    return x * x == 0xdf442d22ce4859b9 && sf_multiply_high64(x, x) == 0x61c8864680b583e8 &&
           sf_multiply_high32((u32)x, (u32)x) == 0x3f4afcc8 &&
           x / (1000002 + one) == 11400680617281 && (i64)x >> (36 + one) == -51266611 &&
           (i8)(x >> 56) == -98 && sf_leading_zeros(one) == 31 && sf_leading_zeros(one - 1) == 32 &&
           sf_count_ones((u32)x) == 18;
}

/* What a compiler's fast maths would get wrong. */
FUNCTION bool sf_keeps_special_values(GLOBAL const u32 *numbers)
{
    const f32 nan = f32_from_bits(0x7fc00000 + numbers[0]);
    const f32 infinity = f32_from_bits(0x7f800000 + numbers[0]);
    const f32 minus_zero = f32_from_bits(0x80000000 + numbers[0]);
    const f32 one = (f32)numbers[1], large = (f32)(numbers[1] << 25);
    const f32 undefined = infinity - infinity;
    return nan != nan && !(nan < one) && !(nan >= one) && fmax(nan, one) == 1 &&
           undefined != undefined && f32_to_bits(minus_zero + 0.0f) == 0 &&
           (large + one) - large == 0;
}

/* Only a CPU's schedules give a lane this much to do. */
FUNCTION bool sf_finishes_long_loops(GLOBAL const u32 *numbers, u32 group)
{
    const u32 count = SF_VECTOR_LENGTH > 1 && group == 0 ? 66000 : 8;
    u32 sum = 0;
    NO_UNROLL
    for (u32 i = 0; i < count; i++)
        sum += numbers[i % 8];
    return sum == count / 8 * 28;
}

/* ---- Among a group's lanes, which must all make these calls ---- */

typedef struct {
    u32 sums[SF_GROUP_SIZE];
    u32 count;
} sf_trial_shared;

/* The sum of 1 to n. */
#define SF_TRIANGLE(n) ((n) * ((n) + 1) / 2)

/* A value that was read must outlast the memory's next use. Neighbours also write single bytes,
 * which must not disturb each other. */
FUNCTION bool sf_meets_at_barriers(GLOBAL sf_paper *paper, LOCAL sf_trial_shared *shared, u32 group)
{
    const int lane = sf_lane(), other = SF_GROUP_SIZE - 1 - lane;
    GLOBAL u8 *bytes = paper->bytes + group * SF_GROUP_SIZE;
    u32 sum = lane + paper->numbers[1];
    bytes[lane] = (u8)sum;
    shared->sums[lane] = sum;
    sf_barrier();
    const u32 kept = shared->sums[other];
    sf_barrier();
    NO_UNROLL
    for (int distance = 1; distance < SF_GROUP_SIZE; distance *= 2) {
        shared->sums[lane] = sum;
        sf_barrier();
        sum += shared->sums[lane ^ distance];
        sf_barrier();
    }
    shared->sums[lane] = 0;
    sf_full_barrier();
    return sum == SF_TRIANGLE(SF_GROUP_SIZE) && kept + shared->sums[other] == other + 1 &&
           bytes[other] == other + 1;
}

/* It marks only local memory. The cells are shared with groups for which it cannot wait. */
FUNCTION bool sf_updates_atomically(GLOBAL sf_paper *paper, LOCAL sf_trial_shared *shared,
                                    u32 group)
{
    GLOBAL sf_cells *cells = &paper->cells;
    const u32 own = group * SF_GROUP_SIZE + sf_lane() + 1;
    sf_atomic_add(&cells->ticket_sum, sf_atomic_add(&cells->tickets, 1u));
    sf_atomic_or(&cells->bits, own);
    sf_atomic_min(&cells->least, -(i32)own);
    sf_atomic_max(&cells->greatest, (i32)own);
    sf_atomic_add(&cells->winners, (u32)(sf_atomic_swap_if(&cells->winner, 0u, own) == 0));
#if SF_WIDE_ATOMICS
    sf_atomic_add_wide(&cells->wide_sum, (u64)own << 31);
#endif
    if (sf_lane() == 0)
        shared->count = 0;
    sf_barrier();
    sf_atomic_add(&shared->count, sf_lane() + paper->numbers[1]);
    sf_barrier();
    return shared->count == SF_TRIANGLE(SF_GROUP_SIZE);
}

#if SF_SUBGROUP_SIZE
/* The first sub-group stays out, as one with no work does. */
FUNCTION bool sf_exchanges_registers(GLOBAL const u32 *numbers, LOCAL sf_trial_shared *shared)
{
    const int lane = sf_lane(), first = lane & -SF_SUBGROUP_SIZE;
    if (first == 0 && SF_GROUP_SIZE > SF_SUBGROUP_SIZE)
        return true;
    const u32 own = lane + numbers[0], next = first + (lane + 1) % SF_SUBGROUP_SIZE;
    bool right = sf_shuffle(0, own, lane + 1) == next;
    if (SF_SUBGROUP_SIZE >= 32)
        right &= sf_agreement(0, own & 4) == (lane & 4 ? 0xf0f0f0f0 : 0x0f0f0f0f);
    shared->sums[lane] = own;
    sf_subgroup_barrier();
    return right && shared->sums[next] == next;
}
#else
FUNCTION bool sf_exchanges_registers(GLOBAL const u32 *numbers, LOCAL sf_trial_shared *shared)
{
    return true;
}
#endif
