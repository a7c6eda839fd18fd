/* One work-item's view of its launch. The library declares sf_plan just before this file, with a
 * field for each value that the planner passes. */

#define SF_NO_ERROR 0xffffffffu
enum { SF_BAD_TABLE_INDEX, SF_BAD_KEY, SF_BAD_OFFSET };

typedef struct {
    sf_plan plan;
    GLOBAL u8 *buffers[SF_BUFFER_COUNT]; /* Each points at its element 0. */
    u32 bad_table;                       /* Reported once, as the kernel ends. */
    /* Operators that can rebase see positions counted from here, which within a patch makes them
     * constants. Whoever sets it calls sf_rebase() afterwards. */
    sf_index origin;
#if SF_RANGED
    /* The piece in hand, of parts/partials/pieces.cl: its positions, and where its root goes. */
    sf_index start, length, chunk;
    int node;
#endif
} sf_call;

/* `offset` is in bytes. */
FUNCTION GLOBAL u8 *sf_scratch(const sf_call *call, i64 offset)
{
    return call->buffers[SF_BUFFER_COUNT - 2] + offset;
}

/* Records a data error. The lowest position of each kind is kept. */
FUNCTION void sf_report(const sf_call *call, int kind, i64 position)
{
    GLOBAL u32 *record = (GLOBAL u32 *)call->buffers[SF_BUFFER_COUNT - 1];
    sf_atomic_min(record + kind, (u32)i64_min(position, SF_NO_ERROR - 1));
}
