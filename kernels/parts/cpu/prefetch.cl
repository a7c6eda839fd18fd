/* A CPU's own prefetcher falls behind a loop that reads in bursts, or from many places. These ask
 * for what lies args.ahead positions on, in each array whose elements are close together. */

//! needs parts/elements/values.cl
//! arguments ahead

/* A position and a distance down, for a track's near(). Where there is one line, it is all
 * distance, so that the stride can be a constant. */
#define SF_ALONG(position) (SF_REDUCED_RANK > 1) * (position), (SF_REDUCED_RANK == 1) * (position)

/* `reach` is the bytes from one element to the next. */
FUNCTION void sf_prefetch_run(size_t address, int count, i64 reach)
{
    const int direction = reach < 0 ? -1 : 1;
    if (reach * direction <= 64)
        for (int byte = 0; byte < count * (int)reach * direction; byte += 64)
            sf_prefetch(address + byte * direction);
}

/* A single line is followed past its end, where the next row usually starts. */
#define SF_PREFETCH(array, down, across, stride)                                                   \
    sf_prefetch_run((size_t)array##_near(call, output, SF_ALONG(sf_ahead(call, position)), 0) +    \
                        sizeof(array##_stored) *                                                   \
                            (((SF_REDUCED_RANK == 1) * (i64)call->args.ahead + (down)) *           \
                                 array##_stride_down(call) +                                       \
                             (i64)(across)*array##_stride_across(call)),                           \
                    count, array##_##stride(call) * (i64)sizeof(array##_stored));
#define SF_PREFETCH_DOWN(array) SF_PREFETCH(array, down, 0, stride_down)
#define SF_PREFETCH_ACROSS(array) SF_PREFETCH(array, 0, across, stride_across)

FUNCTION sf_index sf_ahead(const sf_call *call, sf_index position)
{
    const sf_index room = sf_position_count(call) - 1 - position;
    return SF_REDUCED_RANK == 1 ? position : position + sf_min(call->args.ahead, room);
}

/* Each is for `count` elements of a line, from `down` or `across` past the given one. */

FUNCTION void sf_prefetch_down(const sf_call *call, sf_index output, sf_index position, int down,
                               int count)
{
    SF_READ(SF_PREFETCH_DOWN)
}

FUNCTION void sf_prefetch_across(const sf_call *call, sf_index output, sf_index position,
                                 int across, int count)
{
    SF_READ(SF_PREFETCH_ACROSS)
}
