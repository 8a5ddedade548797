/*
 * The encoder's fast path: plain text, short numbers and ISO times, inline. It gives the same bytes
 * as the general path in encode.c, and declines any value about which it could be wrong.
 */
#ifndef KEY_ENCODE_FAST_H
#define KEY_ENCODE_FAST_H

#include "key/format.h"
#include "key/types.h"
#include "value/iso.h"

/* Every number and time has a digit. The byte 0xef may begin a full-width one. */
INLINE bool lacks_digits(struct text value)
{
    return !text_has_between(value, '0', '9') && !text_has_between(value, 0xef, 0xef);
}

/* Whether an unflagged value can be seen at a glance to be neither a number nor a time. */
INLINE bool is_surely_text(struct text value)
{
    const signed char first = (signed char)value.data[0];

    if (LIKELY(first > '9')) /* Marseille begins as a date may */
        return first != '[' && (LIKELY(!calendar_name_at(value.data)) || lacks_digits(value));
    return first == '/' || (first < 0 && lacks_digits(value)); /* it may be a currency sign */
}

/* key_put_plain_text, but it declines text that has bytes to escape, and so calls nothing. */
INLINE char *put_simple_text(char *out, struct text value, uint64_t flip)
{
    *out = (char)HEAD_TEXT;
    return key_copy_text(out + 1, value, flip);
}

/* UUIDs and hashes: 16 hex digits or dashes, with a letter or a dash among the first ten. */
INLINE bool is_hex_id(struct text value)
{
    unsigned dashes = bytes_between(value.data, '-', '-') & ~1U;
    unsigned others =
        dashes | bytes_between(value.data, 'a', 'f') | bytes_between(value.data, 'A', 'F');

    return value.size >= 16 && (others | bytes_between(value.data, '0', '9')) == 0xffff &&
           (others & 0x3ff);
}

/* IPv4 addresses and versions: three points or more, unless they separate thousands or end a date.
 */
INLINE bool is_dotted_id(struct text value)
{
    unsigned all = (unsigned)low_bits(min_size(value.size, 16));
    unsigned points = bytes_between(value.data, '.', '.') & all, later = points & (points - 1);

    /* 0x1110 is the pattern of the points in 1.234.567.890, counted from its end. */
    return value.size <= 16 && ((points | bytes_between(value.data, '0', '9')) & all) == all &&
           (later & (later - 1)) && points << (16 - value.size) != 0x1110 &&
           value.data[value.size - 1] != '.';
}

/* The type's fast path, unless a flag or an option changes how the values that it takes are read.
 */
INLINE enum key_fast_path key_fast_path_of(const struct key_part *part,
                                           const struct value_rules *rules)
{
    const struct key_type_row *type = key_type_of(part);
    bool reads_times = type->fast_path == FAST_TIME || type->fast_path == FAST_AUTO;

    if (part->folded || (reads_times && rules->time_format) ||
        (type->by_value && rules->numbers_may_be_missing))
        return FAST_NONE;
    return type->fast_path;
}

/* The longest key that the fast path makes of a value of this size. */
#define FAST_KEY_SIZE(size) (2 * (size) + 4)

/* Returns the end of the key, or NULL to decline the value. path must not be FAST_NONE. */
INLINE char *key_encode_fast(const struct value_rules *rules, char *out, enum key_fast_path path,
                             uint64_t flip, struct text value, unsigned *clues)
{
    bool unflagged = path == FAST_AUTO;
    struct short_number number;
    struct moment moment;

    if (UNLIKELY(value.size == 0)) {
        *out = (char)HEAD_EMPTY;
        return out + 1;
    }
    if (unflagged ? is_surely_text(value) : path == FAST_TEXT)
        return put_simple_text(out, value, flip);
    if ((unflagged || path == FAST_TIME) && value.data[4] == '-' && value.size >= ISO_DATE_SIZE &&
        iso_parse(&moment, rules, value)) {
        *clues |= moment.clues | (unflagged ? 0 : CLUE_DATED_TIME);
        return key_put_moment(out, &moment, value, unflagged, flip);
    }
    if (!short_number_parse(&number, rules, value) || UNLIKELY(!number.digits))
        return unflagged && (is_hex_id(value) || is_dotted_id(value))
                   ? put_simple_text(out, value, flip)
                   : NULL;
    *clues |= clue_of_mark(number.mark);
    if (path == FAST_TIME)
        *clues |= CLUE_NUMERIC_TIME | clue_of_epoch(value.data[0], number.whole);
    /* For a plain whole number, the compiler can fold most of this call away. */
    if (!number.mark && !number.negative && number.digits >> 60)
        return key_put_short_number(out, (struct short_number){number.digits, number.whole}, value,
                                    unflagged, flip);
    return key_put_short_number(out, number, value, unflagged, flip);
}

#endif
