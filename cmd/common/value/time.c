/* Parses a whole time: a date (for most spellings in date.c), the time of day and the offset. */
#include "value/reading.h"
#include "value/zone.h"

/* Takes a separator and two digits. */
INLINE bool take_pair(struct reading *in, char separator, int *value)
{
    if (in->end - in->at < 3 || in->at[0] != separator || !is_digit(in->at[1]) ||
        !is_digit(in->at[2]))
        return false;
    in->at++;
    *value = take_number(in, 2);
    return true;
}

INLINE bool take_iso_date(struct reading *in)
{
    const unsigned digit_places = 0x36f; /* DDDD-DD-DD */

    if (in->end - in->at < 10 || (bytes_between(in->at, '0', '9') & 0x3ff) != digit_places ||
        in->at[4] != '-' || in->at[7] != '-')
        return false;
    in->date.year = take_number(in, 2) * 100;
    in->date.year += take_number(in, 2);
    in->at++;
    in->date.month = take_number(in, 2);
    in->at++;
    in->date.day = take_number(in, 2);
    return true;
}

INLINE void take_seconds_fraction(struct reading *in)
{
    char mark = next(in, 0);

    in->moment.precision = TO_SECOND;
    if ((mark != '.' && mark != ',') || !is_digit(next(in, 1)))
        return;
    in->at++;
    size_t digits = take_fraction(in);
    in->moment.precision = (enum precision)(TO_SECOND + min_size(digits, 9));
    in->moment.iso &= mark == '.' && digits <= 9;
}

/* Takes a space, then AM or PM if either follows, and says whether one did. */
static bool take_half_of_day(struct reading *in, bool *afternoon)
{
    if (!take(in, ' '))
        take_word(in, "\xe2\x80\xaf");
    *afternoon = (next(in, 0) | 0x20) == 'p';
    if (!*afternoon && (next(in, 0) | 0x20) != 'a')
        return false;
    return take_word(in, *afternoon ? "pm" : "am") || take_word(in, *afternoon ? "p.m." : "a.m.");
}

/* An hour needs no minutes in "2 PM". */
static COLD bool half_of_day_follows(struct reading in)
{
    bool afternoon;
    return take_half_of_day(&in, &afternoon);
}

INLINE bool take_clock(struct reading *in)
{
    size_t digits = digits_ahead(in);

    in->moment.iso &= digits == 2;
    in->moment.precision = TO_MINUTE;
    if (LIKELY(digits == 2))
        in->hour = take_number(in, 2);
    else if (digits == 1)
        in->hour = take_number(in, 1);
    else if ((digits == 4 || digits == 6) && in->at[-1] == 'T') {
        int packed = take_number(in, digits) * (digits == 4 ? 100 : 1);
        in->hour = packed / 10000, in->minute = packed / 100 % 100, in->second = packed % 100;
        take_seconds_fraction(in);
        return true;
    } else
        return false;
    if (!take_pair(in, ':', &in->minute))
        return half_of_day_follows(*in);
    if (take_pair(in, ':', &in->second))
        take_seconds_fraction(in);
    return true;
}

INLINE bool take_offset(struct reading *in)
{
    char sign = next(in, 0);
    int hours, minutes = 0;

    if (take(in, 'Z')) {
        in->moment.offset_style = OFFSET_Z;
        return true;
    }
    if ((sign != '+' && sign != '-') || !take_pair(in, sign, &hours))
        return false;
    in->moment.offset_style = take_pair(in, ':', &minutes) ? OFFSET_HH_MM : OFFSET_HH;
    if (in->moment.offset_style == OFFSET_HH && digits_ahead(in) == 2) {
        in->moment.offset_style = OFFSET_HHMM;
        minutes = take_number(in, 2);
    }
    in->moment.offset = (hours * 3600 + minutes * 60) * (sign == '-' ? -1 : 1);
    in->moment.iso &= sign == '+' || in->moment.offset != 0;
    return hours < 24 && minutes < 60;
}

/* What may follow a clock outside ISO 8601: AM or PM, then a zone. */
static bool take_loose_ending(struct reading *in)
{
    bool afternoon;

    in->moment.iso = false;
    if (take_half_of_day(in, &afternoon)) {
        if (in->hour > 12)
            return false;
        in->hour = in->hour % 12 + (afternoon ? 12 : 0);
        take(in, ' ');
    }
    if (in->at < in->end && (take_word(in, "UTC") || take_word(in, "GMT") || take_word(in, "z")))
        in->moment.offset_style = OFFSET_Z;
    return in->at == in->end || take_offset(in);
}

INLINE bool take_time_of_day(struct reading *in)
{
    in->moment.spaced = take(in, ' ');
    if (!in->moment.spaced && !take(in, 'T')) {
        in->moment.iso = false;
        if (!take(in, 't') && !take(in, ':') && !take(in, ','))
            return false;
    }
    while (take(in, ' '))
        in->moment.iso = false;
    if (!take_clock(in))
        return false;
    char c = next(in, 0);
    if (in->at < in->end &&
        !(c == 'Z' || c == '+' || c == '-' ? take_offset(in) : take_loose_ending(in)))
        return false;
    return in->at == in->end;
}

/* 24:00 is the next midnight, and a leap second the last instant of its minute. */
static bool settle_odd_clock(struct reading *in)
{
    in->moment.iso = false;
    if (in->hour == 24)
        return in->minute == 0 && in->second == 0 && in->moment.nanos == 0;
    if (in->hour > 23 || in->minute > 59 || in->second > 60)
        return false;
    in->second = 59;
    in->moment.nanos = SECOND_NANOS - 1;
    return true;
}

bool reading_finish(struct reading *in, const struct value_rules *rules, struct moment *moment)
{
    if (!date_is_valid(in->date))
        return false;
    if (UNLIKELY(in->hour > 23 || in->minute > 59 || in->second > 59) && !settle_odd_clock(in))
        return false;
    *moment = in->moment;
    moment->seconds = date_to_days(in->date) * DAY_SECONDS +
                      (in->hour * 3600 + in->minute * 60 + in->second - moment->offset);
    if (rules->zone && moment->offset_style == OFFSET_NONE) {
        bool skipped;
        moment->seconds = zone_to_utc(rules->zone, moment->seconds, &skipped);
        moment->iso &= !skipped;
        moment->nanos *= !skipped;
    }
    return true;
}

static enum fault read_moment(struct moment *moment, const struct value_rules *rules,
                              struct text text, enum moment_context context)
{
    struct text trimmed = text_trim(text);
    struct reading in = {.at = trimmed.data, .end = trimmed.data + trimmed.size};
    enum fault fault = FAULT_NONE;

    if (LIKELY(take_iso_date(&in)))
        in.moment.iso = trimmed.size == text.size;
    else if ((fault = take_date(&in, rules, context)) == FAULT_NOT_TIME)
        return fault;
    /* Text that only begins like 03/04/2024 is text, and not an ambiguous date. */
    if (in.at < in.end && !take_time_of_day(&in))
        return FAULT_NOT_TIME;
    if (fault) {
        moment->clues = in.moment.clues;
        return fault;
    }
    return reading_finish(&in, rules, moment) ? FAULT_NONE : FAULT_NOT_TIME;
}

enum fault moment_parse(struct moment *moment, const struct value_rules *rules, struct text text,
                        enum moment_context context)
{
    enum fault fault = read_moment(moment, rules, text, context);
    char narrowed[NARROWED_SIZE + PADDING];

    if (fault != FAULT_NOT_TIME || !(text = value_narrowed(narrowed, text)).size)
        return fault;
    fault = read_moment(moment, rules, text, context);
    moment->iso = false;
    return fault;
}
