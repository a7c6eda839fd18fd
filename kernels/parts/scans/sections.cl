/* A line of positions is cut into sections of args.steps steps, and each section is walked from
 * end to end. Where there are several, args.carry_count of them are whole, and a power of two long.
 * A first pass, with SF_TOTALS, leaves the totals of those in the scratch; a scan of the totals
 * makes them carries; and the last pass starts each section from the carry before it. */

//! needs parts/trees/state.cl parts/elements/geometry.cl
//! settings SF_TOTALS SF_LOOKS_BACK SF_DEPTH
//! arguments steps section_count carry_count carries:i64 tiles_across:divisor

FUNCTION GLOBAL sf_state *sf_carry(const sf_call *call, sf_index output, sf_index section)
{
    GLOBAL sf_state *carries = (GLOBAL sf_state *)sf_scratch(call, call->args.carries);
    return carries + (i64)output * call->args.carry_count + section;
}

FUNCTION sf_state sf_carry_into(const sf_call *call, sf_index output, sf_index section)
{
    if (SF_TOTALS || section == 0)
        return sf_hole();
    return *sf_carry(call, output, section - 1);
}

/* The prefix at the end of a whole section, which must have this `total`. */
FUNCTION sf_state sf_carry_out(const sf_call *call, sf_index output, sf_index section,
                               sf_state total)
{
    if (SF_TOTALS)
        *sf_carry(call, output, section) = total;
    return *sf_carry(call, output, section);
}

FUNCTION bool sf_ends_section(const sf_call *call, sf_index section, int step)
{
    return step + 1 == call->args.steps && section < call->args.carry_count;
}

/* The steps that a section takes, if each covers `length` positions. */
FUNCTION int sf_step_count(const sf_call *call, sf_index section, sf_index length)
{
    const sf_index all = (sf_position_count(call) + length - 1) / length;
    return (int)sf_min(all - section * call->args.steps, call->args.steps);
}

/* What a walk remembers of the steps behind it: a subtree for each set bit of their number, largest
 * first, and the prefix on either side of each. */
typedef struct {
    sf_state subtrees[SF_DEPTH];
    sf_state prefixes[SF_DEPTH + 1];
} sf_trail;

FUNCTION void sf_begin_trail(const sf_call *call, sf_trail *trail, sf_index output,
                             sf_index section)
{
    trail->prefixes[0] = sf_carry_into(call, output, section);
}

FUNCTION sf_state sf_prefix_before(const sf_trail *trail, int step)
{
    return trail->prefixes[sf_count_ones(step)];
}

/* Takes in the total of one more step, and gives the prefix after it. */
FUNCTION sf_state sf_advance(const sf_call *call, sf_trail *trail, sf_index output,
                             sf_index section, int step, sf_state node)
{
    int top = sf_count_ones(step);
    for (int bits = step; bits & 1; bits >>= 1)
        node = sf_join(trail->subtrees[--top], node);
    if (sf_ends_section(call, section, step))
        return sf_carry_out(call, output, section, node);
    trail->subtrees[top] = node;
    return trail->prefixes[top + 1] = sf_join(trail->prefixes[top], node);
}
