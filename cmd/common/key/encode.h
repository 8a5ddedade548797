/*
 * A field's key: bytes that memcmp orders as the field is to be ordered. No key is a prefix of
 * another, so the keys of several columns are simply joined. csvtape-records(7) gives the bytes.
 * Users keep files in this order and partitions by its hash: it must never change.
 *
 *   head      the class; for a number also its sign and magnitude
 *   value     digits, an instant or text; inverted for a descending key
 *   spelling  for an unflagged number or time, so that 7 and 007 stay apart
 *
 * The usual values are encoded here, inline; the rest in encode.c.
 */
#ifndef KEY_ENCODE_H
#define KEY_ENCODE_H

#include "key/spec.h"
#include "value/iso.h"

enum key_head {
    /* A negative number's head mirrors its magnitude's about HEAD_ZERO. */
    HEAD_ZERO = 0x40,
    HEAD_TINY = 0x41,
    HEAD_UNDER_ONE = 0x55, /* 0.1 to 0.999...; one more for each power of ten */
    HEAD_HUGE = 0x7e,
    HEAD_INFINITE = 0x7f,
    HEAD_TIME = 0x90,
    HEAD_TEXT = 0xa0,
    HEAD_EMPTY = 0xf0,
    HEAD_NO_MORE_FIELDS = 0xf1,
};

#define SECONDS_BIAS (INT64_C(1) << 36) /* makes year 1 positive; year 9999 fits 40 bits */

enum { SPELLED_OUT = 0xff };

/* A field's key takes at most KEY_GROWTH times its size plus KEY_OVERHEAD. */
enum { KEY_GROWTH = 6, KEY_OVERHEAD = 48 };

struct key_encoder {
    const struct value_rules *rules;
    struct buffer folded, aside;
    enum fault fault; /* why NULL was returned */
    unsigned clues;   /* added to by each value */
};

/* key_encode with no short cuts. */
char *key_encode_any(struct key_encoder *encoder, char *out, const struct key_part *part,
                     struct text value);

char *key_put_escaped(char *out, struct text text, uint64_t flip);

/* flip is all ones to invert what is written, else 0. */
INLINE char *key_put_text(char *out, struct text text, uint64_t flip)
{
    size_t at = 0;

    do {
        unsigned special = bytes_between(text.data + at, 0, 1);
        if (UNLIKELY(special) && at + lowest_bit(special) < text.size)
            return key_put_escaped(out, text, flip);
        *(lanes *)(out + at) = *(const lanes *)(text.data + at) ^ (unsigned char)flip;
        at += 16;
    } while (at < text.size);
    out[text.size] = (char)flip;
    return out + text.size + 1;
}

INLINE char key_number_head(unsigned magnitude, uint64_t flip)
{
    return (char)(flip ? 2 * HEAD_ZERO - magnitude : magnitude);
}

/* A bare number's spelling is its mark and its needless zeros before and behind. */
INLINE unsigned key_number_spelling(char mark, size_t leading, size_t trailing)
{
    if (!mark)
        return leading < 64 ? (unsigned)leading : SPELLED_OUT;
    if (leading >= 4 || trailing >= 16)
        return SPELLED_OUT;
    return (mark == '.' ? 64 : 128) + (unsigned)(leading * 16 + trailing);
}

INLINE char *key_put_spelling(char *out, unsigned spelling, struct text value, uint64_t flip)
{
    *out++ = (char)(spelling ^ flip);
    return LIKELY(spelling != SPELLED_OUT) ? out : key_put_escaped(out, value, flip);
}

/* Not for zero, which has no first digit. */
INLINE char *key_put_short_number(char *out, struct short_number number, struct text value,
                                  bool spelled, uint64_t flip)
{
    uint64_t sign = flip ^ -(uint64_t)number.negative;
    unsigned zeros = number.digits >> 60 && !number.fraction ? 0 : leading_zeros(number.digits) / 4;
    unsigned kept = number.fraction
                        ? (unsigned)max_size(16 - lowest_bit(number.digits) / 4, number.whole)
                        : number.whole;
    uint64_t digits = (number.digits << 4 * zeros) + (EVERY_BYTE * 0x11 & top_digits(kept - zeros));

    out[0] = key_number_head(HEAD_UNDER_ONE + number.whole - zeros, sign);
    store_word(out + 1, big_endian(digits ^ sign));
    out[9] = (char)sign;
    out += 2 + (kept - zeros) / 2;
    if (!spelled)
        return out;
    size_t leading = min_size(zeros, number.whole - 1),
           trailing = number.whole + number.fraction - kept;
    return key_put_spelling(out, key_number_spelling(number.mark, leading, trailing), value, flip);
}

INLINE char *key_put_unsigned(char *out, uint64_t value, unsigned bytes, uint64_t flip)
{
    store_word(out, big_endian(value << (64 - 8 * bytes)) ^ flip);
    return out + bytes;
}

INLINE char *key_put_moment(char *out, const struct moment *moment, struct text value, bool spelled,
                            uint64_t flip)
{
    const unsigned precisions = TO_NANOSECOND + 1;

    *out++ = (char)HEAD_TIME;
    out = key_put_unsigned(out, (uint64_t)(moment->seconds + SECONDS_BIAS), 5, flip);
    out = key_put_unsigned(out, moment->nanos, 4, flip);
    if (!spelled)
        return out;
    if (!moment->iso)
        return key_put_spelling(out, SPELLED_OUT, value, flip);
    *out++ =
        (char)((moment->precision + precisions * (moment->spaced + 2U * moment->offset_style)) ^
               flip);
    if (moment->offset_style > OFFSET_Z)
        out = key_put_unsigned(out, (uint64_t)(moment->offset / 60 - INT16_MIN), 2, flip);
    return out;
}

/* Whether an unflagged value can be seen at a glance to be neither a number nor a time. */
INLINE bool is_surely_text(struct text value)
{
    bool may_begin_number = (signed char)value.data[0] <= '9' && value.data[0] != '/';
    return !may_begin_number && !calendar_name_at(value.data);
}

/* UUIDs and hashes. No number or time with anything but digits in its first ten goes on so long. */
INLINE bool is_hex_id(struct text value)
{
    unsigned dashes = bytes_between(value.data, '-', '-') & ~1U;
    unsigned others =
        dashes | bytes_between(value.data, 'a', 'f') | bytes_between(value.data, 'A', 'F');

    return value.size >= 16 && (others | bytes_between(value.data, '0', '9')) == 0xffff &&
           (others & 0x3ff);
}

/* IPv4 addresses and versions: three points or more, unless they could part thousands. */
INLINE bool is_dotted_id(struct text value)
{
    unsigned all = (unsigned)low_bits(min_size(value.size, 16));
    unsigned points = bytes_between(value.data, '.', '.') & all, later = points & (points - 1);

    return value.size <= 16 && ((points | bytes_between(value.data, '0', '9')) & all) == all &&
           (later & (later - 1)) && points << (16 - value.size) != 0x1110;
}

INLINE char *key_put_plain_text(char *out, struct text value, uint64_t flip)
{
    *out = (char)HEAD_TEXT;
    return key_put_text(out + 1, value, flip);
}

/* Which fast exits a part has under some rules. */
enum key_route { ROUTE_NONE, ROUTE_TEXT, ROUTE_NUMBER, ROUTE_TIME, ROUTE_GUESS };

INLINE enum key_route key_route_of(const struct key_part *part, const struct value_rules *rules)
{
    if (part->type == KEY_BYTES)
        return part->folded ? ROUTE_NONE : ROUTE_TEXT;
    if (part->type == KEY_NATURAL || (part->type != KEY_NUMBER && rules->time_format))
        return ROUTE_NONE;
    if (part->type == KEY_AUTO)
        return ROUTE_GUESS;
    return rules->numbers_may_be_missing ? ROUTE_NONE
           : part->type == KEY_NUMBER    ? ROUTE_NUMBER
                                         : ROUTE_TIME;
}

/* The most that a fast exit makes of a value of some size. What it spills fits the padding. */
#define QUICK_GROWTH(size) (2 * (size) + 4)

/* Returns NULL if the value needs key_encode_any. */
INLINE char *key_encode_quickly(const struct value_rules *rules, char *out, enum key_route route,
                                uint64_t flip, struct text value, unsigned *clues)
{
    bool guessed = route == ROUTE_GUESS;
    struct short_number number;
    struct moment moment;

    if (UNLIKELY(value.size == 0)) {
        *out = (char)HEAD_EMPTY;
        return out + 1;
    }
    if (guessed ? is_surely_text(value) : route == ROUTE_TEXT)
        return key_put_plain_text(out, value, flip);
    if (route >= ROUTE_TIME && value.data[4] == '-' && value.size >= ISO_DATE_SIZE &&
        iso_parse(&moment, rules, value)) {
        *clues |= guessed ? 0 : CLUE_DATED_TIME;
        return key_put_moment(out, &moment, value, guessed, flip);
    }
    if (!short_number_parse(&number, rules, value) || UNLIKELY(!number.digits))
        return guessed && (is_hex_id(value) || is_dotted_id(value))
                   ? key_put_plain_text(out, value, flip)
                   : NULL;
    *clues |= clue_of_mark(number.mark) | (route == ROUTE_TIME ? CLUE_NUMERIC_TIME : 0);
    /* For a plain whole number, the compiler can fold most of this call away. */
    if (!number.mark && !number.negative && number.digits >> 60)
        return key_put_short_number(out, (struct short_number){number.digits, number.whole}, value,
                                    guessed, flip);
    return key_put_short_number(out, number, value, guessed, flip);
}

/* Writes the key of a padded, decoded value and returns its end, or NULL after a fault. */
INLINE char *key_encode(struct key_encoder *encoder, char *out, const struct key_part *part,
                        struct text value)
{
    enum key_route route = key_route_of(part, encoder->rules);
    char *end = route == ROUTE_NONE
                    ? NULL
                    : key_encode_quickly(encoder->rules, out, route, -(uint64_t)part->descending,
                                         value, &encoder->clues);
    return end ? end : key_encode_any(encoder, out, part, value);
}

/* The same onto the end of a buffer. False after a fault. */
bool key_append(struct key_encoder *encoder, struct buffer *key, const struct key_part *part,
                struct text value);
void key_encoder_free(struct key_encoder *encoder);

/* The order of two padded keys, given that they share their first from bytes. */
INLINE int key_compare_from(struct text a, struct text b, size_t from)
{
    size_t size = min_size(a.size, b.size);
    size_t same = from + common_prefix(a.data + from, b.data + from, size - from);

    return same == size ? 0 : (unsigned char)a.data[same] - (unsigned char)b.data[same];
}

INLINE int key_compare(struct text a, struct text b)
{
    return key_compare_from(a, b, 0);
}

#endif
