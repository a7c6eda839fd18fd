/* parts/trees/leaves.cl over the roots that the pass before it left in the scratch. */

//! needs parts/trees/state.cl parts/elements/geometry.cl
//! arguments source:i64 source_across:i64 source_down:i64

FUNCTION GLOBAL const sf_state *sf_root_at(const sf_call *call, sf_index output, sf_index position)
{
    return (GLOBAL const sf_state *)sf_scratch(call, call->args.source) +
           output * call->args.source_across + position * call->args.source_down;
}

FUNCTION sf_state sf_leaf_near(sf_call *call, sf_index output, sf_index position, sf_index down,
                               sf_index across)
{
    return *sf_root_at(call, output + across, position + down);
}
