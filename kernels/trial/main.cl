/* The kernel that a driver must get right before it is used, as docs/drivers.md explains. It has
 * the dialect and none of the usual frame, so that it compiles quickly. */

//! needs trial/arithmetic.cl trial/constructs.cl

typedef struct {
    i64 words[4]; /* Word i is -i. */
} sf_trial_arguments;

#ifdef SF_KEPT_APART
SF_KEPT_APART
#else
FUNCTION
#endif
void sf_answer(u32 group, LOCAL sf_trial_shared *shared, const sf_trial_arguments given,
               GLOBAL sf_paper *paper)
{
    GLOBAL const u32 *numbers = paper->numbers;
    const int lane = group * SF_GROUP_SIZE + sf_lane();
    const sf_trial_arguments copy = given;

    u32 right = (u32)(copy.words[1] == -1 && copy.words[3] == -3) << SF_TRY_ARGUMENTS;
    right |= (u32)sf_copies_structs(numbers) << SF_TRY_STRUCTS;
    right |= (u32)sf_reads_words_as_structs(numbers) << SF_TRY_WORDS;
    right |= (u32)sf_computes_integers(numbers) << SF_TRY_INTEGERS;
    right |= (u32)sf_keeps_special_values(numbers) << SF_TRY_SPECIAL_VALUES;
    right |= (u32)sf_finishes_long_loops(numbers, group) << SF_TRY_LONG_LOOPS;
    right |= (u32)sf_meets_at_barriers(paper, shared, group) << SF_TRY_BARRIERS;
    right |= (u32)sf_updates_atomically(paper, shared, group) << SF_TRY_ATOMICS;
    right |= (u32)sf_exchanges_registers(numbers, shared) << SF_TRY_SUBGROUPS;
    paper->right[lane] = right;

    sf_work_out_singles(paper, lane);
#if SF_FP64
    sf_work_out_doubles(paper, lane);
#endif
}

KERNEL trial(const sf_trial_arguments given, GLOBAL sf_paper *paper)
{
    LOCAL_VARIABLE sf_trial_shared shared;
    sf_answer(sf_group(), &shared, given, paper);
}
