/* Times with no date: times of day, and elapsed times. */
#include "value/reading.h"

enum { MOST_HOUR_DIGITS = 6 };

/* 1:00 PM or 1 PM, from after the digits. */
static bool take_twelve_hour_ending(struct reading *in)
{
    bool afternoon;

    in->moment.iso = false;
    in->moment.clues = 0;
    if (!take_half_of_day(in, &afternoon) || in->at < in->end || in->hour > 12)
        return false;
    in->hour = in->hour % 12 + (afternoon ? 12 : 0);
    return true;
}

/* What follows the first number and the second. */
INLINE bool take_seconds(struct reading *in)
{
    if (take_pair(in, ':', &in->second)) {
        take_seconds_fraction(in);
        return in->minute < 60;
    }
    if (next(in, 0) != '.') {
        in->moment.precision = TO_MINUTE;
        in->moment.clues = CLUE_HOURS_MINUTES;
        return in->minute < 60;
    }
    in->second = in->minute, in->minute = in->hour, in->hour = 0;
    take_seconds_fraction(in);
    in->moment.iso = false;
    in->moment.clues = CLUE_MINUTES_SECONDS;
    return in->at == in->end && in->second < 60;
}

INLINE bool take_unsigned_clock(struct reading *in)
{
    size_t digits = digits_ahead(in);

    if (digits == 0 || digits > MOST_HOUR_DIGITS)
        return false;
    in->moment.padded = digits > 1 && in->at[0] == '0';
    in->moment.iso &= !in->moment.padded || digits == 2;
    in->hour = take_number(in, digits);
    if (!take_pair(in, ':', &in->minute))
        return in->hour && digits <= 2 && take_twelve_hour_ending(in);
    if (!take_seconds(in) || (in->at < in->end && !take_twelve_hour_ending(in)))
        return false;
    if (in->second != 60)
        return in->second < 60;
    in->second = 59; /* a leap second is the last instant of its minute */
    in->moment.nanos = SECOND_NANOS - 1;
    in->moment.iso = false;
    return true;
}

static bool read_clock(struct moment *moment, struct text text)
{
    struct reading in = reading_of(text_trim(text));
    bool negative = take(&in, '-'), has_sign = negative || take(&in, '+');

    in.moment.iso = in.end - in.at == (ptrdiff_t)text.size;
    if (!take_unsigned_clock(&in) || (has_sign && !is_digit(in.end[-1])))
        return false;
    *moment = in.moment;
    moment->dateless = true;
    moment->seconds = in.hour * INT64_C(3600) + in.minute * INT64_C(60) + in.second;
    if (negative) {
        moment->seconds = -moment->seconds - (moment->nanos > 0);
        moment->nanos = moment->nanos ? (uint32_t)SECOND_NANOS - moment->nanos : 0;
    }
    return true;
}

/* The fast path, for 09:30:00 and 9:30:00. */
INLINE bool read_plain_clock(struct moment *moment, struct text text)
{
    if (text.size != 7 && text.size != 8)
        return false;
    const char *rest = text.data + text.size - 6;
    char tens = text.size == 8 ? text.data[0] : '0';
    if (!is_digit(tens) ||
        (bytes_within(rest - 1, "0:00:00.........", "9:59:59.........") & 0x7f) != 0x7f)
        return false;
    int hour = (tens - '0') * 10 + rest[-1] - '0', minute = (rest[1] - '0') * 10 + rest[2] - '0';
    *moment = (struct moment){
        hour * 3600 + minute * 60 + (rest[4] - '0') * 10 + rest[5] - '0', .iso = true,
        .dateless = true, .padded = text.data[0] == '0' && text.size == 8, .precision = TO_SECOND};
    return true;
}

bool clock_parse(struct moment *moment, struct text text)
{
    char narrowed[NARROWED_SIZE + PADDING];

    if (read_plain_clock(moment, text) || read_clock(moment, text))
        return true;
    if (!(text = value_narrowed(narrowed, text)).size || !read_clock(moment, text))
        return false;
    moment->iso = false;
    return true;
}
