/* The fast path before moment_parse, for the ISO 8601 times that nearly every file has. */
#ifndef VALUE_ISO_H
#define VALUE_ISO_H

#include "value/calendar.h"
#include "value/number.h"
#include "value/time.h"

enum { ISO_DATE_SIZE = 10, ISO_SECONDS_SIZE = 19 };

/* Bit n says whether n bytes can be a whole time: to the second, or with 1 to 9 digits more. */
enum { ISO_TIME_SIZES = 1 << ISO_SECONDS_SIZE | 0x1ff << (ISO_SECONDS_SIZE + 2) };

/* How many leading bytes fit the pattern 2024-01-31T12:00:00.123456789. */
INLINE size_t iso_shaped(const char *text)
{
    static const char least[32] = "0000-00-00 00:00:00.000000000!!",
                      most[32] = "9999-19-39T29:59:59.999999999!!";

    return lowest_bit(
        ~(bytes_within(text, least, most) | bytes_within(text + 16, least + 16, most + 16) << 16) |
        1U << 29);
}

/* Lane i is the number that the digits at i and i + 1 make. */
INLINE lanes digit_pairs(const char *text)
{
    lanes tens = *(const lanes *)text - '0', twice = tens + tens;
    return twice + twice + twice + twice + twice + (*(const lanes *)(text + 1) - '0');
}

/* Takes what follows the clock: nothing, Z, +HH or +HH:MM. */
INLINE bool iso_parse_offset(struct moment *moment, const struct value_rules *rules,
                             struct text text)
{
    if (text.size == 0) {
        moment->clues = CLUE_NO_OFFSET;
        return !rules->zone;
    }
    if (text.size == 1) {
        moment->offset_style = OFFSET_Z;
        return text.data[0] == 'Z';
    }
    bool minutes = text.size == sizeof "+HH:MM" - 1;
    lanes pairs = digit_pairs(text.data);
    int size = pairs[1] * 3600 + (minutes ? pairs[4] * 60 : 0);
    moment->offset_style = minutes ? OFFSET_HH_MM : OFFSET_HH;
    moment->offset = text.data[0] == '-' ? -size : size;
    moment->seconds -= moment->offset;
    moment->clues = size ? CLUE_OFFSET : 0;
    return (minutes || text.size == sizeof "+HH" - 1) && pairs[1] < 24 &&
           (text.data[0] == '+' || moment->offset < 0) &&
           lowest_bit(~bytes_within(text.data, "+00:00..........", "-29:59..........")) >=
               text.size;
}

/* Takes padded text: a date, perhaps with a time to the second or finer. It declines all else. */
INLINE bool iso_parse(struct moment *moment, const struct value_rules *rules, struct text text)
{
    size_t shaped = min_size(iso_shaped(text.data), text.size);
    lanes pairs = digit_pairs(text.data + 2);
    int century = (text.data[0] - '0') * 10 + text.data[1] - '0';
    struct date date = {century * 100 + pairs[0], pairs[3], pairs[6]};

    if (shaped < ISO_DATE_SIZE || !date_is_valid(date))
        return false;
    *moment = (struct moment){date_to_days(date) * DAY_SECONDS, .iso = true};
    if (text.size == ISO_DATE_SIZE) {
        moment->clues = CLUE_NO_OFFSET;
        return !rules->zone;
    }
    moment->spaced = text.data[ISO_DATE_SIZE] == ' ';
    if (!(ISO_TIME_SIZES >> shaped & 1) || pairs[9] > 23 ||
        (!moment->spaced && text.data[ISO_DATE_SIZE] != 'T'))
        return false;
    moment->seconds += pairs[9] * 3600 + pairs[12] * 60 + pairs[15];
    moment->precision = TO_SECOND;
    if (shaped > ISO_SECONDS_SIZE) {
        unsigned digits = (unsigned)shaped - ISO_SECONDS_SIZE - 1;
        uint64_t packed = pack_digits(text.data + ISO_SECONDS_SIZE + 1) & top_digits(digits);
        moment->nanos = (uint32_t)digits_value(packed >> 28);
        moment->precision = (enum precision)(TO_SECOND + digits);
    }
    return iso_parse_offset(moment, rules, text_from(text, shaped));
}

#endif
