/* Moves one stretch's items to their places, one after another. */

FUNCTION void sf_main(sf_call *call)
{
    sf_index cursors[SF_RADIX], total = 0;
    for (int digit = 0; digit < SF_RADIX; digit++) {
        cursors[digit] = total + sf_table_row(call, digit)[sf_group()];
        total += sf_digit_total(call, digit);
    }
    sf_note_kept(call, total);

    const sf_index end = sf_stretch_end(call);
    for (sf_index item = sf_stretch_begin(call); item < end; item++) {
        const sf_index key = sf_read_key(call, item);
        if (key >= 0)
            sf_write_item(call, cursors[sf_digit(call, key)]++, (sf_key)key,
                          sf_read_payload(call, item));
    }
}
