/* turned_map.cl for arrays that cannot move in vectors. A group takes a square of SF_SIDE elements,
 * and neighbouring lanes always take neighbouring elements. So they run one way to copy the inputs
 * that are SF_TURNED into local memory, and the other way for everything else. That is the way that
 * the output runs, which is down if SF_LANES_RUN_DOWN. */

//! needs parts/elements/evaluate.cl
//! settings SF_LANES_RUN_DOWN SF_SIDE SF_TURNED:arrays SF_UNTURNED:arrays
//! arguments tiles_along:divisor

#define SF_TURNS (SF_SIDE * SF_SIDE / SF_GROUP_SIZE)

/* Each row is a word too long, so that a column lies in different banks. */
#define SF_DECLARE_SQUARE(array)                                                                   \
    array##_stored array[SF_SIDE][SF_SIDE + (sizeof(array##_stored) + 3) / sizeof(array##_stored)];
#define SF_SHARES
typedef struct {
    SF_TURNED(SF_DECLARE_SQUARE)
} sf_shared;

typedef struct {
    sf_index output, position;
    bool inside; /* If not, this is the nearest element that is. */
} sf_element;

FUNCTION sf_element sf_find_element(const sf_call *call, int along, int aside)
{
    const sf_index tile_row = sf_divide(sf_group(), call->args.tiles_along);
    const sf_index tile = sf_group() - tile_row * call->args.tiles_along.size;
    const sf_index output = SF_LANES_RUN_DOWN ? tile_row * SF_SIDE + aside : tile * SF_SIDE + along;
    const sf_index position =
        SF_LANES_RUN_DOWN ? tile * SF_SIDE + along : tile_row * SF_SIDE + aside;
    const sf_element element = {
        sf_min(output, sf_output_count(call) - 1), sf_min(position, sf_position_count(call) - 1),
        output < sf_output_count(call) && position < sf_position_count(call)};
    return element;
}

#define SF_AT(array, element) *array##_near(call, element.output, element.position, 0, 0)
#define SF_READ_STAGED(array) inputs[turn].array = SF_AT(array, mirrored);
#define SF_READ_UNSTAGED(array) inputs[turn].array = SF_AT(array, own);
#define SF_STAGE(array) shared->array[slow + turn * hop][fast] = inputs[turn].array;
#define SF_UNSTAGE(array) inputs[turn].array = shared->array[fast][slow + turn * hop];
#define SF_WRITE_MAP(array) SF_AT(array, own) = mapped.array;

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const int fast = (u32)sf_lane() % SF_SIDE, slow = (u32)sf_lane() / SF_SIDE;
    const int hop = SF_GROUP_SIZE / SF_SIDE;
    sf_inputs inputs[SF_TURNS];
    UNROLL
    for (int turn = 0; turn < SF_TURNS; turn++) {
        const sf_element mirrored = sf_find_element(call, slow + turn * hop, fast);
        const sf_element own = sf_find_element(call, fast, slow + turn * hop);
        SF_TURNED(SF_READ_STAGED)
        SF_UNTURNED(SF_READ_UNSTAGED)
    }
    UNROLL
    for (int turn = 0; turn < SF_TURNS; turn++) {
        SF_TURNED(SF_STAGE)
    }
    /* An output may be an input, whose elements other lanes have just read. */
    sf_full_barrier();
    UNROLL
    for (int turn = 0; turn < SF_TURNS; turn++) {
        const sf_element own = sf_find_element(call, fast, slow + turn * hop);
        sf_outputs mapped;
        sf_state leaf = sf_hole();
        SF_TURNED(SF_UNSTAGE)
        if (own.inside &&
            sf_evaluate(call, &inputs[turn], own.output, own.position, &leaf, &mapped)) {
            SF_MAPPED(SF_WRITE_MAP)
        }
    }
}
