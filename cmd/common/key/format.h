/*
 * The bytes of a key, which memcmp orders as the field is to be ordered. No key is a prefix of
 * another, so the keys of several columns are simply joined. csvtape-formats(5) gives the details.
 * Users keep files in this order and partitions by its hash, so the bytes must not change.
 *
 *   head      one byte: the class, and for a number also its sign and magnitude
 *   value     digits, an instant or text
 *   spelling  for an unflagged number or time, so that 7 and 007 stay apart
 *
 * Each key_put function takes padded text, writes at out, and returns the end. It may overwrite the
 * padding beyond that. flip is all ones to invert the bytes, for a descending key, or else 0.
 */
#ifndef KEY_FORMAT_H
#define KEY_FORMAT_H

#include "value/number.h"
#include "value/time.h"

/* The number of this format, for what stores it. */
#define KEY_ORDER "2"

/* A key's first byte. The order is numbers, dates, times of day, text, and empty values. */
enum key_head {
    /* A negative number's head mirrors its magnitude's about HEAD_ZERO. */
    HEAD_ZERO = 0x40,
    HEAD_TINY = 0x41,      /* after this and HEAD_HUGE, the power of ten follows in POWER_BYTES */
    HEAD_UNDER_ONE = 0x55, /* 0.1 to 0.999...; one more for each power of ten */
    HEAD_HUGE = 0x7e,
    HEAD_INFINITE = 0x7f,
    HEAD_TIME = 0x90,
    HEAD_CLOCK = 0x98, /* a time with no date */
    HEAD_TEXT = 0xa0,
    HEAD_EMPTY = 0xf0,
    HEAD_NO_MORE_FIELDS = 0xf1, /* ends the key of a whole record */
};

#define SECONDS_BIAS (INT64_C(1) << 36) /* makes year 1 positive; year 9999 fits 40 bits */

enum { POWER_BYTES = 4, SECONDS_BYTES = 5, NANOS_BYTES = 4, OFFSET_BYTES = 2 };
enum { INSTANT_BYTES = SECONDS_BYTES + NANOS_BYTES };

/* A spelling begins with a byte that codes it. This code says that the whole text follows. */
enum { SPELLED_OUT = 0xff };

/* Text ends in a 0, so the bytes 0 and 1 become 1 1 and 1 2. */
INLINE char *key_put_escaped_byte(char *out, char c, uint64_t flip)
{
    if ((unsigned char)c <= 1) {
        *out++ = (char)(1 ^ flip);
        c++;
    }
    *out++ = (char)(c ^ (char)flip);
    return out;
}

/* key_put_text for text that may have bytes to escape. */
COLD char *key_put_escaped(char *out, struct text text, uint64_t flip);

/* key_put_text for text that has none, or else NULL. */
INLINE char *key_copy_text(char *out, struct text text, uint64_t flip)
{
    size_t at = 0;

    do {
        unsigned special = bytes_between(text.data + at, 0, 1);
        if (UNLIKELY(special) && at + lowest_bit(special) < text.size)
            return NULL;
        *(lanes *)(out + at) = *(const lanes *)(text.data + at) ^ (unsigned char)flip;
        at += 16;
    } while (at < text.size);
    out[text.size] = (char)flip;
    return out + text.size + 1;
}

/* Text and its end mark, with no head. */
INLINE char *key_put_text(char *out, struct text text, uint64_t flip)
{
    char *end = key_copy_text(out, text, flip);
    return LIKELY(end) ? end : key_put_escaped(out, text, flip);
}

INLINE char *key_put_plain_text(char *out, struct text value, uint64_t flip)
{
    *out = (char)HEAD_TEXT;
    return key_put_text(out + 1, value, flip);
}

INLINE char key_number_head(unsigned magnitude, uint64_t flip)
{
    return (char)(flip ? 2 * HEAD_ZERO - magnitude : magnitude);
}

/* The code for a number such as 007.50: its decimal mark, and how many needless zeros it has. */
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

/* value is the number's text, whose spelling is added if spelled is set. */
char *key_put_number(char *out, const struct number *number, struct text value, bool spelled,
                     uint64_t flip);

/* The same bytes, faster, for a short number other than zero: all its digits in one word. */
INLINE char *key_put_short_number(char *out, struct short_number number, struct text value,
                                  bool spelled, uint64_t flip)
{
    uint64_t sign = flip ^ -(uint64_t)number.negative;
    unsigned zeros = number.digits >> 60 && !number.fraction ? 0 : leading_zeros(number.digits) / 4;
    unsigned kept = number.fraction
                        ? (unsigned)max_size(16 - lowest_bit(number.digits) / 4, number.whole)
                        : number.whole;
    /* Each digit is stored plus 1, so that 0 can end them. */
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

/* The low bytes of value, the highest first. */
INLINE char *key_put_unsigned(char *out, uint64_t value, unsigned bytes, uint64_t flip)
{
    store_word(out, big_endian(value << (64 - 8 * bytes)) ^ flip);
    return out + bytes;
}

/* The spelling of an ISO time is one code for its shape, then its offset if that has digits. */
INLINE char *key_put_moment(char *out, const struct moment *moment, struct text value, bool spelled,
                            uint64_t flip)
{
    const unsigned precisions = TO_NANOSECOND + 1;

    *out++ = (char)(moment->dateless ? HEAD_CLOCK : HEAD_TIME);
    out = key_put_unsigned(out, (uint64_t)(moment->seconds + SECONDS_BIAS), SECONDS_BYTES, flip);
    out = key_put_unsigned(out, moment->nanos, NANOS_BYTES, flip);
    if (!spelled)
        return out;
    if (!moment->iso)
        return key_put_spelling(out, SPELLED_OUT, value, flip);
    *out++ = (char)((moment->precision +
                     precisions * (moment->spaced + moment->padded + 2U * moment->offset_style)) ^
                    flip);
    if (moment->offset_style != OFFSET_NONE && moment->offset_style != OFFSET_Z)
        out =
            key_put_unsigned(out, (uint64_t)(moment->offset / 60 - INT16_MIN), OFFSET_BYTES, flip);
    return out;
}

#endif
