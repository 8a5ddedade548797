/* The state and the small steps that the parsers of dates and times share. */
#ifndef VALUE_READING_H
#define VALUE_READING_H

#include "value/calendar.h"
#include "value/time.h"

#include <strings.h>

/* A time that is being parsed. The take functions move past what they recognise. */
struct reading {
    const char *at, *end;
    struct date date;
    int hour, minute, second;
    bool year_is_last; /* it is still to come, as in Dec 4 04:47:44 2005 */
    struct moment moment;
    struct text zone_name;
};

/* Member by member, because compilers clear a struct of this size with a slow instruction. */
INLINE struct reading reading_of(struct text text)
{
    struct reading in;

    in.at = text.data;
    in.end = text.data + text.size;
    in.date = (struct date){0};
    in.hour = in.minute = in.second = 0;
    in.year_is_last = false;
    in.moment = (struct moment){0};
    in.zone_name = (struct text){0};
    return in;
}

INLINE char next(const struct reading *in, size_t ahead)
{
    return in->at + ahead < in->end ? in->at[ahead] : '\0';
}

INLINE bool take(struct reading *in, char c)
{
    bool found = next(in, 0) == c;
    in->at += found;
    return found;
}

static inline bool take_word(struct reading *in, const char *word)
{
    size_t size = strlen(word);
    bool found = (size_t)(in->end - in->at) >= size && (*in->at | 0x20) == (*word | 0x20) &&
                 strncasecmp(in->at, word, size) == 0;

    in->at += found ? size : 0;
    return found;
}

/* How many digits come next, counting no further than 16. */
INLINE size_t digits_ahead(const struct reading *in)
{
    return min_size(lowest_bit(~bytes_between(in->at, '0', '9')), (size_t)(in->end - in->at));
}

INLINE int take_number(struct reading *in, size_t digits)
{
    int value = 0;

    while (digits--)
        value = value * 10 + (*in->at++ - '0');
    return value;
}

/* Returns how many digits there were; those beyond nine are dropped. */
INLINE size_t take_fraction(struct reading *in)
{
    static const uint32_t scale[] = {0,     100000000, 10000000, 1000000, 100000,
                                     10000, 1000,      100,      10,      1};
    size_t digits = digits_ahead(in), used = min_size(digits, 9);

    in->moment.nanos = (uint32_t)take_number(in, used) * scale[used];
    while (digits > 9 && is_digit(next(in, 0)))
        in->at++;
    return digits;
}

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
static inline bool take_half_of_day(struct reading *in, bool *afternoon)
{
    if (!take(in, ' '))
        take_word(in, "\xe2\x80\xaf");
    *afternoon = (next(in, 0) | 0x20) == 'p';
    if (!*afternoon && (next(in, 0) | 0x20) != 'a')
        return false;
    return take_word(in, *afternoon ? "pm" : "am") || take_word(in, *afternoon ? "p.m." : "a.m.");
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

INLINE int year_of_two_digits(int year)
{
    return year + (year >= 69 ? 1900 : 2000);
}

/* Takes the letters that come next as the name of a zone, which reading_finish looks up. */
static inline bool take_zone_name(struct reading *in)
{
    in->zone_name = (struct text){in->at, 0};
    for (; is_letter(next(in, 0)); in->at++)
        in->zone_name.size++;
    return in->zone_name.size > 0;
}

/* Checks what was read, and makes it an instant. */
enum fault reading_finish(struct reading *in, const struct value_rules *rules,
                          struct moment *moment);

/* Reads any spelling of a date. After a fault other than FAULT_NOT_TIME, it has been taken too. */
enum fault take_date(struct reading *in, const struct value_rules *rules,
                     enum moment_context context);

#endif
