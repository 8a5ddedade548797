/* Parses a whole time: a date (for most spellings in date.c), the time of day and the offset. */
#include "value/reading.h"
#include "value/zone.h"
#include "value/zone_names.h"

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

static void take_last_year(struct reading *in)
{
    if (!in->year_is_last || digits_ahead(in) != 4 || in->at[-1] != ' ')
        return;
    in->date.year = take_number(in, 4);
    in->year_is_last = false;
    take(in, ' ');
}

/* EST, UTC, GMT+01, +0100, or -0500 EST, where the name says nothing more. */
static bool take_zone(struct reading *in)
{
    if (take_zone_name(in)) {
        if (!zone_name_is_utc(in->zone_name))
            return true;
        in->zone_name.size = 0;
        in->moment.offset_style = OFFSET_Z;
        if (in->at == in->end || (in->year_is_last && next(in, 0) == ' '))
            return true;
    }
    if (!take_offset(in))
        return false;
    if (next(in, 0) != ' ' || !is_letter(next(in, 1)))
        return true;
    in->at++;
    return take_zone_name(in) && zone_name_is_known(in->zone_name);
}

/* What may follow a clock outside ISO 8601: AM or PM, then a zone, and a year on either side. */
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
    take_last_year(in);
    if (in->at < in->end && !take_zone(in))
        return false;
    if (in->year_is_last && take(in, ' '))
        take_last_year(in);
    return true;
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

/* Takes the offset that in->zone_name stands for. Any word that names no zone makes text. */
static enum fault look_up_zone(struct reading *in, const struct value_rules *rules, int64_t local)
{
    in->moment.offset_style = OFFSET_HHMM;
    if (zone_name_offset(rules->zone, in->zone_name, local, &in->moment.offset))
        return FAULT_NONE;
    return zone_name_is_known(in->zone_name) ? FAULT_UNKNOWN_ZONE : FAULT_NOT_TIME;
}

enum fault reading_finish(struct reading *in, const struct value_rules *rules,
                          struct moment *moment)
{
    if (!date_is_valid(in->date))
        return FAULT_NOT_TIME;
    if (UNLIKELY(in->hour > 23 || in->minute > 59 || in->second > 59) && !settle_odd_clock(in))
        return FAULT_NOT_TIME;
    int64_t local =
        date_to_days(in->date) * DAY_SECONDS + (in->hour * 3600 + in->minute * 60 + in->second);
    if (in->zone_name.size && !in->moment.offset_style) {
        enum fault fault = look_up_zone(in, rules, local);
        if (fault)
            return fault;
    }
    *moment = in->moment;
    moment->seconds = local - moment->offset;
    if (moment->offset_style) {
        moment->clues |= moment->offset ? CLUE_OFFSET : 0;
    } else if (!rules->zone) {
        moment->clues |= CLUE_NO_OFFSET;
    } else {
        bool skipped;
        moment->seconds = zone_to_utc(rules->zone, local, &skipped);
        moment->iso &= !skipped;
        moment->nanos *= !skipped;
    }
    return FAULT_NONE;
}

/* Drops outer blanks, and the brackets that logs put round a time. */
INLINE struct text unwrapped(struct text text)
{
    text = text_trim(text);
    if (text.size > 2 && text.data[0] == '[' && text.data[text.size - 1] == ']')
        return (struct text){text.data + 1, text.size - 2};
    return text;
}

static enum fault read_moment(struct moment *moment, const struct value_rules *rules,
                              struct text text, enum moment_context context)
{
    struct text inner = unwrapped(text);
    struct reading in = reading_of(inner);
    enum fault fault = FAULT_NONE;

    if (LIKELY(take_iso_date(&in)))
        in.moment.iso = inner.size == text.size;
    else if ((fault = take_date(&in, rules, context)) == FAULT_NOT_TIME)
        return fault;
    /* Text that only begins like 03/04/2024 is text, and not an ambiguous date. */
    if (in.at < in.end && !take_time_of_day(&in))
        return FAULT_NOT_TIME;
    if (!fault)
        return reading_finish(&in, rules, moment);
    if (in.zone_name.size && !zone_name_is_known(in.zone_name))
        return FAULT_NOT_TIME;
    moment->clues = in.moment.clues;
    return fault;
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
