/* What every kernel ends with. The schedule before it defines sf_main(), and sf_shared, the type of
 * its local memory, if it sets SF_SHARES. It sets SF_GROUP_FROM_CALL if it reads call->group rather
 * than sf_group(), which lets a dialect keep it apart from the kernel. */

//! settings SF_BUFFERS:count

#define SF_PARAMETER(buffer) , GLOBAL u8 *sf_buffer##buffer
#define SF_PASS_ON(buffer) , sf_buffer##buffer
#define SF_LOCATE(buffer) call.buffers[buffer] = sf_buffer##buffer + args.offsets[buffer];

#if defined(SF_KEPT_APART) && defined(SF_GROUP_FROM_CALL)
#define SF_BODY_FUNCTION SF_KEPT_APART
#define SF_UNALIASED restrict
#else
#define SF_BODY_FUNCTION FUNCTION
#define SF_UNALIASED
#endif

SF_BODY_FUNCTION void sf_kernel_body(u32 group, LOCAL void *SF_UNALIASED shared,
                                     LOCAL u32 *exchange,
                                     const sf_arguments args SF_BUFFERS(SF_PARAMETER))
{
    sf_await_earlier_passes();
    sf_call call;
    call.args = args;
    call.group = group;
    call.bad_key = SF_NO_POSITION;
#ifdef SF_READS_TABLES
    call.bad_table = SF_NO_ERROR;
    call.guesses = false;
    UNROLL
    for (int table = 0; table < SF_BUFFER_COUNT; table++)
        call.bad_indices[table] = ~(u64)0;
#endif
    call.bad_result = SF_NO_ERROR;
    call.origin = 0;
    call.in_run = false;
    SF_BUFFERS(SF_LOCATE)
#if SF_EMULATES_SUBGROUPS
    call.exchange = exchange;
#endif
#ifdef SF_SHARES
    sf_main(&call, (LOCAL sf_shared *)shared);
#else
    sf_main(&call);
#endif
#ifdef SF_REJECTS_KEYS
    if (call.bad_key != SF_NO_POSITION && !args.drops_bad_keys)
        sf_report_key(&call);
#endif
#ifdef SF_READS_TABLES
    if (call.bad_table != SF_NO_ERROR)
        sf_report_index(&call);
#endif
#ifdef SF_REJECTS_VALUES
    if (call.bad_result != SF_NO_ERROR)
        sf_report(&call, SF_BAD_VALUE, call.bad_result, 0);
#endif
}

KERNEL samefold(const sf_arguments args SF_BUFFERS(SF_PARAMETER))
{
#if SF_EMULATES_SUBGROUPS
    LOCAL_VARIABLE u32 exchange[SF_GROUP_SIZE];
#else
    LOCAL u32 *const exchange = 0;
#endif
#ifdef SF_SHARES
    LOCAL_VARIABLE sf_shared shared;
    sf_kernel_body(sf_group(), &shared, exchange, args SF_BUFFERS(SF_PASS_ON));
#else
    sf_kernel_body(sf_group(), 0, exchange, args SF_BUFFERS(SF_PASS_ON));
#endif
}
