/* The leaves of a later pass: the roots that the pass before it left in the scratch. */

FUNCTION GLOBAL const sf_state *sf_root_at(const sf_call *call, sf_index output, sf_index position)
{
    return (GLOBAL const sf_state *)sf_scratch(call, call->plan.source) +
           output * call->plan.source_across + position * call->plan.source_down;
}

FUNCTION sf_state sf_leaf_near(sf_call *call, sf_index output, sf_index position, sf_index down,
                               sf_index across)
{
    return *sf_root_at(call, output + across, position + down);
}
