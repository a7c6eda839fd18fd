/* The leaves of a later pass: the roots that the pass before it left in the scratch. */

FUNCTION sf_state sf_leaf_near(sf_call *call, sf_index output, sf_index position, sf_index down,
                               sf_index across)
{
    GLOBAL const sf_state *roots = (GLOBAL const sf_state *)sf_scratch(call, call->plan.source);
    return roots[(output + across) * call->plan.source_across +
                 (position + down) * call->plan.source_down];
}
