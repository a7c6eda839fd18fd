/* One lane's view of its launch. Every other file may use this one, and all that it needs. */

//! needs dialect/ptx.cl types/half.cl parts/frame/arguments.cl
//! settings SF_RANGED

#define SF_NO_ERROR 0xffffffffu
#define SF_NO_POSITION (~(sf_unsigned)0)
enum { SF_BAD_TABLE_INDEX, SF_BAD_KEY, SF_BAD_OFFSET, SF_BAD_VALUE };

typedef struct {
    sf_arguments args;
    GLOBAL u8 *buffers[SF_BUFFER_COUNT]; /* Each points at its element 0. */
    u32 group;                           /* As sf_group() gives it. */
    /* These are reported once, as the kernel ends, which keeps atomics out of its loops. */
    sf_unsigned bad_key;              /* The lowest position of one. */
    u32 bad_table;                    /* The lowest number of a table that was misread. */
    u64 bad_indices[SF_BUFFER_COUNT]; /* The lowest for each table, taken as unsigned. */
    u32 bad_result;                   /* The lowest whose value did not fit its type. */
    /* While a schedule `guesses` that indices are good, a look-up has no branch: a bad index reads
     * some other element, and only sets bits of `misread`. The schedule must then evaluate again
     * without guessing. It may guess only if no table is empty. */
    bool guesses;
    u32 misread;
    /* Operators that can rebase see positions counted from here, which within a patch makes them
     * constants. Whoever sets it calls sf_rebase() afterwards. */
    sf_index origin;
    bool in_run; /* Leaves are now made only for sf_fold_run(), of parts/trees/runs.cl. */
#if SF_EMULATES_SUBGROUPS
    LOCAL u32 *exchange; /* A word for each lane. */
#endif
#if SF_RANGED
    /* The piece in hand, of parts/partials/pieces.cl: its positions, and where its root goes. */
    sf_index start, length, chunk;
    int node;
#endif
} sf_call;

/* This lane's number in the whole launch. */
FUNCTION i64 sf_launch_lane(void) { return (i64)sf_group() * SF_GROUP_SIZE + sf_lane(); }

/* `offset` is in bytes. */
FUNCTION GLOBAL u8 *sf_scratch(const sf_call *call, i64 offset)
{
    return call->buffers[SF_BUFFER_COUNT - 2] + offset;
}

/* For a look-up that guesses. `extent` must not be 0. */
FUNCTION sf_unsigned sf_clamp_index(sf_call *call, i64 index, sf_unsigned extent)
{
    const sf_unsigned own = (sf_unsigned)index, last = extent - 1;
    const sf_unsigned clamped = own < last ? own : last;
    call->misread |= (u32)(own ^ clamped) | (u32)(((u64)index ^ clamped) >> 32);
    return clamped;
}

/* For each kind of data error, the error record keeps the lowest `place` and the `value` that came
 * with it. core/runtime/plan/data_errors.c reads it. */
typedef struct {
    u32 place;
    u32 ticket;   /* Counts down. */
    u32 bytes[8]; /* Each is a byte of the value, below the low 24 bits of its writer's ticket. */
} sf_error;

/* The portable atomics have 32 bits, and no work-item may wait for another. So one that lowers the
 * place takes a ticket, and writes its value only if its place is then still the lowest. Whoever
 * lowers the place after that gets a lower ticket, and its bytes win in any order of writing. */
FUNCTION void sf_report(const sf_call *call, int kind, i64 place, u64 value)
{
    GLOBAL sf_error *error = (GLOBAL sf_error *)call->buffers[SF_BUFFER_COUNT - 1] + kind;
    const u32 own = (u32)i64_min(place, SF_NO_ERROR - 1);
    if (sf_atomic_min(&error->place, own) <= own)
        return;
    const u32 ticket = sf_atomic_add(&error->ticket, ~0u);
    /* Testing the ticket first also orders the two atomics. */
    if (ticket < 0xff000000u || sf_atomic_min(&error->place, own) < own)
        return;
    NO_UNROLL
    for (int i = 0; i < 8; i++)
        sf_atomic_min(&error->bytes[i], ticket << 8 | (u32)(value >> 8 * i & 0xff));
}

/* A bad index has no position, so its place is its table's number, above 27 bits that stand for the
 * index: its own low bits, mixed with the others if those are more than a sign. */
FUNCTION void sf_report_index(const sf_call *call)
{
    /* A mask, since a choice would become an indexed load and move `call` out of registers. */
    u64 index = 0;
    UNROLL
    for (int table = 0; table < SF_BUFFER_COUNT; table++)
        index |= call->bad_indices[table] & -(u64)(call->bad_table == table);
    const u64 mixed = index + (((index + (1 << 26)) >> 27) * 0x9e3779b97f4a7c15 >> 37);
    sf_report(call, SF_BAD_TABLE_INDEX, (i64)call->bad_table << 27 | mixed % (1 << 27), index);
}
