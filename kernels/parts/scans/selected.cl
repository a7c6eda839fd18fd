/* A selection is an exclusive scan of how many elements pass, so its state is one count. That
 * prefix is the place where an element's values go. */

//! needs parts/elements/evaluate.cl parts/scans/sections.cl
//! settings SF_COUNT_BUFFER
//! arguments room most_room

FUNCTION sf_state sf_counted(sf_index count)
{
    const sf_state state = {(sf_ordinal)count};
    return state;
}

FUNCTION sf_index sf_count_in(sf_state state) { return (sf_index)state.sf_fold0; }

/* The values of one element. */
typedef struct {
    SF_EVALUATED(SF_DECLARE_STORED)
} sf_selected;

#define SF_COPY_SELECTED(array) selected->array = outputs.array;
#define SF_WRITE_SELECTED(array)                                                                   \
    if (place < call->args.array##_room)                                                           \
        array##_base(call)[place * call->args.array##_bin_stride] = selected.array;

/* Whether the element passes. Only then is `selected` set. */
FUNCTION bool sf_select(sf_call *call, const sf_inputs *inputs, sf_index position,
                        sf_selected *selected)
{
    sf_state unused;
    sf_outputs outputs;
    if (!sf_evaluate(call, inputs, 0, position, &unused, &outputs))
        return false;
    SF_EVALUATED(SF_COPY_SELECTED)
    return true;
}

FUNCTION void sf_store_selected(const sf_call *call, sf_index place, sf_selected selected)
{
    SF_EVALUATED(SF_WRITE_SELECTED)
}

/* `count` is the prefix after a section. A whole section's is its total in the first pass, and the
 * last section's is the caller's count. */
FUNCTION void sf_store_count(const sf_call *call, sf_index section, sf_index count)
{
    if (SF_TOTALS)
        *sf_carry(call, 0, section) = sf_counted(count);
#if SF_COUNT_BUFFER >= 0
    else if (section == call->args.section_count - 1)
        *(GLOBAL i64 *)call->buffers[SF_COUNT_BUFFER] = count;
#endif
}
