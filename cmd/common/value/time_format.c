/*
 * Times read by --time-format. strptime is not used, because it reads some conversions, such as %Z
 * and %V, only to drop them, and takes 24 for the year 24.
 */
#include "value/conversions.h"
#include "value/reading.h"

#define LAST_EPOCH 253402300799 /* of the year 9999 */

enum { SUNDAY = 0, MONDAY = 1, WEEK = 7 };

/* What the conversions have read. */
struct found {
    unsigned has;
    int values[TIME_FIELDS]; /* only those that it has */
};

INLINE int value_or(const struct found *found, enum time_field field, int otherwise)
{
    return found->has >> field & 1 ? found->values[field] : otherwise;
}

INLINE bool is_white_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

INLINE void skip_white_space(struct reading *in)
{
    while (is_white_space(next(in, 0)))
        in->at++;
}

/* A year takes all four digits. Any other number ends where one more would make it too large. */
INLINE bool take_digits(struct reading *in, const struct conversion *conversion, int *value)
{
    if (!is_digit(next(in, 0)))
        skip_white_space(in);
    size_t ahead = min_size(digits_ahead(in), conversion->digits);
    if (ahead < (conversion->digits == 4 ? 4 : 1))
        return false;
    int number = *in->at++ - '0';
    while (--ahead && number * 10 <= conversion->most)
        number = number * 10 + (*in->at++ - '0');
    *value = number;
    return number >= conversion->least && number <= conversion->most;
}

/* A month's number, or a day's from Sunday. The name is whole, or cut to three letters. */
static bool take_calendar_name(struct reading *in, bool of_month, int *value)
{
    static const char days[] = "sunmontuewedthufrisat";
    const struct calendar_name *name = calendar_name_at(in->at);

    if (!name || !is_letter(next(in, 2)) || of_month != (name->month != 0))
        return false;
    if (!is_letter(next(in, 3)) || !take_word(in, name->word))
        in->at += 3;
    *value = name->month;
    for (const char *day = days; !of_month && memcmp(day, name->word, 3) != 0; day += 3)
        ++*value;
    return true;
}

static bool take_epoch(struct reading *in)
{
    int64_t seconds = 0;

    if (!is_digit(next(in, 0)))
        return false;
    while (is_digit(next(in, 0)) && seconds <= LAST_EPOCH)
        seconds = seconds * 10 + take_number(in, 1);
    int clock = (int)(seconds % DAY_SECONDS);
    in->date = date_from_days(seconds / DAY_SECONDS);
    in->hour = clock / 3600, in->minute = clock / 60 % 60, in->second = clock % 60;
    return seconds <= LAST_EPOCH;
}

/* Takes a field that is no plain number. */
static bool take_other(struct reading *in, enum time_field field, int *value)
{
    switch (field) {
    case TIME_MONTH:
    case TIME_WEEKDAY:
        return take_calendar_name(in, field == TIME_MONTH, value);
    case TIME_AFTERNOON:
        return (*value = take_word(in, "pm")) || take_word(in, "am");
    case TIME_FRACTION:
        return take_fraction(in) > 0;
    case TIME_EPOCH:
        return take_epoch(in);
    case TIME_OFFSET:
        skip_white_space(in);
        return take_offset(in);
    case TIME_ZONE_NAME:
        skip_white_space(in);
        return take_zone_name(in);
    default:
        return false;
    }
}

/* The fast path: takes plain characters and two-digit numbers. Returns the rest of the format. */
INLINE const char *take_plainly(struct reading *in, struct found *found, const char *format)
{
    const char *at = in->at, *const end = in->end; /* these can stay in registers */
    unsigned has = found->has;

    while (*format && end - at >= 2) {
        if (*format != '%') {
            if (*at != *format || (is_white_space(*at) && is_white_space(at[1])))
                break;
            at++, format++;
            continue;
        }
        const struct conversion *conversion = &conversions[(unsigned char)format[1]];
        const int value = (at[0] - '0') * 10 + at[1] - '0';
        if (conversion->digits != 2 || !is_digit(at[0]) || !is_digit(at[1]) ||
            value < conversion->least || value > conversion->most || format[1] == 'g')
            break;
        found->values[conversion->field] = value;
        has |= 1U << conversion->field;
        at += 2, format += 2;
    }
    in->at = at;
    found->has = has;
    return format;
}

/* NOLINTNEXTLINE(misc-no-recursion): no conversion stands for one that stands for others */
static bool take_format(struct reading *in, struct found *found, const char *format)
{
    for (; *(format = take_plainly(in, found, format)); format++) {
        if (*format != '%' || *(format = conversion_letter(format + 1)) == '%') {
            if (is_white_space(*format))
                skip_white_space(in);
            else if (!take(in, *format))
                return false;
            continue;
        }
        const struct conversion *conversion = &conversions[(unsigned char)*format];
        int *value = &found->values[conversion->field];
        found->has |= 1U << conversion->field;
        if (!(conversion->digits       ? take_digits(in, conversion, value)
              : conversion->stands_for ? take_format(in, found, conversion->stands_for)
                                       : take_other(in, conversion->field, value)))
            return false;
        if (*format == 'g')
            *value = year_of_two_digits(*value);
    }
    return true;
}

/* How many days ago it last was that day of the week. 1970 began on a Thursday. */
static int days_since(int weekday, int64_t day)
{
    int64_t since = day + 4 - weekday;
    return (int)(since - floor_divide(since, WEEK) * WEEK);
}

static int64_t new_year(int year)
{
    return date_to_days((struct date){year, 1, 1});
}

static int year_of(const struct found *found)
{
    if (found->has & HAS(YEAR))
        return found->values[TIME_YEAR];
    if (found->has & HAS(CENTURY))
        return found->values[TIME_CENTURY] * 100 + value_or(found, TIME_SHORT_YEAR, 0);
    return year_of_two_digits(value_or(found, TIME_SHORT_YEAR, 70));
}

/* The day that a week stands for: its first, unless the day of the week is given. */
static int64_t day_by_week(const struct found *found, int year)
{
    bool iso = found->has & HAS(ISO_WEEK), from_sunday = !iso && found->has & HAS(SUNDAY_WEEK);
    int first = from_sunday ? SUNDAY : MONDAY;
    int week = found->values[iso           ? TIME_ISO_WEEK
                             : from_sunday ? TIME_SUNDAY_WEEK
                                           : TIME_MONDAY_WEEK];
    /* ISO's week 1 has January 4 in it, and that of the others January 7. */
    int64_t anchor = iso ? new_year(value_or(found, TIME_ISO_YEAR, year)) + 3 : new_year(year) + 6;
    int64_t start = anchor - days_since(first, anchor) + (int64_t)(week - 1) * WEEK;

    if (found->has & HAS(WEEKDAY))
        return start + (found->values[TIME_WEEKDAY] + WEEK - first) % WEEK;
    return !iso && week == 0 ? new_year(year) : start;
}

/* Whether each field of the date that was read is true of this day. */
static bool fits_day(const struct found *found, int64_t day)
{
    struct date date = date_from_days(day);
    int64_t thursday = day - days_since(MONDAY, day) + 3;
    int iso_year = date_from_days(thursday).year, in_year = (int)(day - new_year(date.year));
    const int truth[] = {[TIME_YEAR] = date.year,
                         [TIME_CENTURY] = date.year / 100,
                         [TIME_SHORT_YEAR] = date.year % 100,
                         [TIME_MONTH] = date.month,
                         [TIME_DAY] = date.day,
                         [TIME_DAY_OF_YEAR] = in_year + 1,
                         [TIME_WEEKDAY] = days_since(SUNDAY, day),
                         [TIME_ISO_YEAR] = iso_year,
                         [TIME_ISO_WEEK] = (int)(thursday - new_year(iso_year)) / WEEK + 1,
                         [TIME_SUNDAY_WEEK] = (in_year + WEEK - days_since(SUNDAY, day)) / WEEK,
                         [TIME_MONDAY_WEEK] = (in_year + WEEK - days_since(MONDAY, day)) / WEEK};

    for (enum time_field field = TIME_YEAR; field < COUNT_OF(truth); field++)
        if (value_or(found, field, truth[field]) != truth[field])
            return false;
    return true;
}

static bool find_date(struct found *found, struct date *date)
{
    const unsigned weeks = HAS_PLAIN_WEEK | HAS(ISO_WEEK);
    int year = year_of(found);

    *date = (struct date){year, value_or(found, TIME_MONTH, 1), value_or(found, TIME_DAY, 1)};
    if (!(found->has & (weeks | HAS(DAY_OF_YEAR) | HAS(WEEKDAY) | HAS(ISO_YEAR) | HAS(CENTURY))) &&
        !(found->has & HAS(YEAR) && found->has & HAS(SHORT_YEAR)))
        return true; /* no field can contradict another */
    if (found->has & HAS(WEEKDAY))
        found->values[TIME_WEEKDAY] %= WEEK; /* %u calls Sunday 7 */
    bool has_year = found->has & HAS_ANY_YEAR;
    bool whole = has_year && found->has & HAS(MONTH) && found->has & HAS(DAY);
    int64_t day = date_to_days(*date);
    if (!whole && found->has & HAS(DAY_OF_YEAR) && (has_year || !(found->has & weeks)))
        day = new_year(year) + found->values[TIME_DAY_OF_YEAR] - 1;
    else if (!whole && found->has & weeks)
        day = day_by_week(found, year);
    *date = date_from_days(day);
    return fits_day(found, day);
}

static bool find_clock(const struct found *found, struct reading *in)
{
    in->hour = value_or(found, TIME_HOUR, value_or(found, TIME_HOUR_OF_HALF, 0));
    in->minute = value_or(found, TIME_MINUTE, 0);
    in->second = value_or(found, TIME_SECOND, 0);
    if (!(found->has & HAS(AFTERNOON)))
        return true;
    bool afternoon = found->values[TIME_AFTERNOON], fits = afternoon || in->hour <= 12;
    in->hour = in->hour % 12 + (afternoon ? 12 : 0);
    return fits;
}

enum fault moment_parse_format(struct moment *moment, const struct value_rules *rules,
                               struct text text)
{
    struct reading in = reading_of(text_trim(text));
    struct found found;

    assert(rules->time_format);
    found.has = 0;
    if (in.at == in.end || !take_format(&in, &found, rules->time_format) || in.at < in.end)
        return FAULT_NOT_TIME;
    if (found.has & HAS(EPOCH)) { /* it counts in UTC, whatever offset stands beside it */
        in.moment.offset_style = OFFSET_Z;
        in.moment.offset = 0;
    } else if (!find_date(&found, &in.date) || !find_clock(&found, &in)) {
        return FAULT_NOT_TIME;
    }
    if (found.has & (HAS_ANY_HOUR | HAS(MINUTE) | HAS(SECOND) | HAS(EPOCH)))
        in.moment.precision = TO_SECOND;
    enum fault fault = reading_finish(&in, rules, moment);
    /* The format says that the word is a zone. */
    return fault && in.zone_name.size && date_is_valid(in.date) ? FAULT_UNKNOWN_ZONE : fault;
}
