/* The fast exit before moment_parse, for the ISO 8601 times that nearly every file has. */
#ifndef VALUE_ISO_H
#define VALUE_ISO_H

#include "value/calendar.h"
#include "value/moment.h"
#include "value/number.h"

/* Where 2024-01-31T09:30 has its digits and its marks, as masks of 16 bytes. */
enum { ISO_DATE_SIZE = 10, ISO_SECONDS_SIZE = 19, ISO_DIGITS = 0xdb6f, ISO_MARKS = 0x2090 };

/* The two digits of packed that begin at a place from 0 to 14. */
INLINE int pair_at(uint64_t packed, unsigned place)
{
    unsigned pair = packed >> (56 - 4 * place) & 0xff;
    return (int)(pair - pair / 16 * 6);
}

/* Reads :SS, a fraction and a Z. Returns the seconds, or 60 if something else is there. */
INLINE int iso_parse_seconds(struct moment *moment, struct text text)
{
    const char *at = text.data + ISO_SECONDS_SIZE;
    bool utc = text.data[text.size - 1] == 'Z';
    size_t rest = text.size - utc - ISO_SECONDS_SIZE; /* the point and the fraction */

    if (at[-3] != ':' || !is_digit(at[-2]) || !is_digit(at[-1]))
        return 60;
    moment->offset_style = utc ? OFFSET_Z : OFFSET_NONE;
    moment->precision = TO_SECOND;
    if (rest) {
        if (rest - 2 >= 9 || *at != '.' || lowest_bit(~bytes_between(at + 1, '0', '9')) < rest - 1)
            return 60;
        moment->nanos =
            (uint32_t)digits_value((pack_digits(at + 1) & top_digits((unsigned)rest - 1)) >> 28);
        moment->precision = (enum precision)(TO_SECOND + rest - 1);
    }
    return (at[-2] - '0') * 10 + at[-1] - '0';
}

/* Takes padded text: a date, perhaps with a time to the second or finer. It declines all else. */
INLINE bool iso_parse(struct moment *moment, const struct value_rules *rules, struct text text)
{
    bool timed = text.size >= ISO_SECONDS_SIZE;
    unsigned shape = (bytes_between(text.data, '0', '9') & ISO_DIGITS) |
                     (bytes_same(text.data, "0000-00-00T00:00") & ISO_MARKS);
    unsigned wanted = (ISO_DIGITS | ISO_MARKS) & (timed ? 0xffff : 0x3ff);

    if ((shape & wanted) != wanted || (!timed && text.size != ISO_DATE_SIZE))
        return false;
    uint64_t packed = pack_digits(text.data);
    struct date date = {pair_at(packed, 0) * 100 + pair_at(packed, 2), pair_at(packed, 5),
                        pair_at(packed, 8)};
    if (!date_is_valid(date))
        return false;
    *moment = (struct moment){date_to_days(date) * DAY_SECONDS, .iso = true};
    if (timed) {
        int hour = pair_at(packed, 11), minute = pair_at(packed, 14),
            second = iso_parse_seconds(moment, text);
        moment->spaced = text.data[ISO_DATE_SIZE] == ' ';
        moment->seconds += hour * 3600 + minute * 60 + second;
        if (hour > 23 || minute > 59 || second > 59 ||
            (!moment->spaced && text.data[ISO_DATE_SIZE] != 'T'))
            return false;
    }
    return !rules->zone || moment->offset_style;
}

#endif
