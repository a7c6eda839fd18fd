/* Adds up one cell's slots in limbs. */

//! needs exact/slots/layout.cl exact/limbs.cl
//! settings SF_BATCH

typedef struct {
    GLOBAL const u64 *counters; /* Of its slot in the first plane. */
    u32 cell_count;
    int first, end; /* The planes that may hold anything. */
    u32 specials;   /* Two bits for each part, from the lowest. */
} sf_cell_slots;

FUNCTION u32 sf_special_of(sf_cell_slots cell, int part) { return cell.specials >> 2 * part & 3; }

FUNCTION u64 sf_counter_at(sf_cell_slots cell, int part, int plane, int piece)
{
    return cell.counters[(u64)sf_slot_in(cell.cell_count, part, plane, 0) * SF_PIECES + piece];
}

/* Adds to `count` limbs, whose lowest bit is at `origin`. SF_BATCH slots are loaded at once. */
FUNCTION void sf_gather_slots(sf_cell_slots cell, int part, u32 *sum, int count, int origin)
{
    NO_UNROLL
    for (int first = cell.first; first < cell.end; first += SF_BATCH) {
        u64 counters[SF_BATCH * SF_PIECES];
        UNROLL
        for (int i = 0; i < SF_BATCH * SF_PIECES; i++) {
            const int plane = first + i / SF_PIECES;
            counters[i] = plane < cell.end ? sf_counter_at(cell, part, plane, i % SF_PIECES) : 0;
        }
        UNROLL
        for (int i = 0; i < SF_BATCH * SF_PIECES; i++) {
            const int place = sf_place_of(first + i / SF_PIECES) + i % SF_PIECES * SF_PIECE_BITS;
            if (counters[i] != 0)
                sf_add_term(sum, count,
                            sf_integer_term(counters[i], (i64)counters[i] < 0, place - origin));
        }
    }
    sum[count] |= sf_special_of(cell, part);
}

/* This many neighbouring planes of single counters add up to less than 2^127. */
#define SF_CLOSE_PLANES (62 / SF_STEP + 1)

/* The bits of the finite sum of a cell whose planes are that close, with no limbs. The lowest plane
 * of all must not be among them, since it is narrower. */
FUNCTION u64 sf_round_close_planes(sf_cell_slots cell, int part, bool to_odd)
{
    u64 high = 0, low = 0;
    UNROLL
    for (int i = 0; i < SF_CLOSE_PLANES; i++) {
        const int plane = cell.first + i;
        const u64 counter = plane < cell.end ? sf_counter_at(cell, part, plane, 0) : 0;
        const u64 shifted = counter << i * SF_STEP;
        low += shifted;
        high += (u64)((i64)counter >> 1 >> (63 - i * SF_STEP)) + (low < shifted);
    }
    return sf_round_double_word(high, low, sf_place_of(cell.first), SF_REAL_SIZE, to_odd);
}

/* The bits of (the cell's sum + `extra`) / divisor, as sf_round_limbs() gives them. It keeps only
 * the limbs that those can reach, which for most data are a tenth of f64's. */
FUNCTION u64 sf_round_cell(sf_cell_slots cell, int part, sf_term extra, i64 divisor, bool to_odd)
{
    if (SF_PIECES == 1 && cell.first > 0 && cell.end - cell.first <= SF_CLOSE_PLANES &&
        divisor == 1 && (extra.magnitude | extra.special | sf_special_of(cell, part)) == 0)
        return sf_round_close_planes(cell, part, to_odd);

    /* Those that a term touches, and one for carries. */
    enum { TERM_LIMBS = 4 };
    /* A zero must not widen them. With no plane in use, `first` is beyond the last. */
    if (extra.magnitude == 0)
        extra.place = sf_place_of(i32_min(cell.first, SF_PLANES - 1));
    const int lowest = i32_min(sf_place_of(cell.first), extra.place);
    const int highest =
        i32_max(sf_place_of(cell.end - 1) + (SF_PIECES - 1) * SF_PIECE_BITS, extra.place);
    const int count = i32_min(highest / 32 + TERM_LIMBS, SF_LIMBS(SF_REAL_SIZE)) - lowest / 32;
    const int origin = lowest / 32 * 32;

    u32 sum[SF_LIMBS(SF_REAL_SIZE) + 1];
    sf_clear_limbs(sum, count);
    extra.place -= origin;
    if (extra.magnitude != 0 || extra.special)
        sf_add_term(sum, count, extra);
    sf_gather_slots(cell, part, sum, count, origin);
    return sf_round_limbs(sum, count, origin, SF_REAL_SIZE, divisor, to_odd);
}
