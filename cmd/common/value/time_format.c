/* Times read by the strptime format of --time-format. */
#include "value/reading.h"

#include <assert.h>
#include <stdlib.h>
#include <time.h>

enum { LONGEST_TIME = 256 };

#define LAST_EPOCH 253402300799 /* of the year 9999 */

/* Which conversions a format has, since strptime does not say what it filled in. */
struct conversions {
    const char *fraction, *epoch; /* its %f and its %s, or NULL */
    bool clock, offset;
};

static struct conversions find_conversions(const char *format)
{
    static const bool of_clock[128] = {
        ['H'] = 1, ['I'] = 1, ['k'] = 1, ['l'] = 1, ['R'] = 1, ['T'] = 1,
        ['r'] = 1, ['X'] = 1, ['c'] = 1, ['s'] = 1, ['M'] = 1, ['S'] = 1};
    struct conversions found = {0};

    for (; *format; format++) {
        if (*format != '%' || !format[1])
            continue;
        if (!found.epoch && format[1 + strspn(format + 1, "_-^#0123456789")] == 's')
            found.epoch = format; /* strptime passes over those flags and widths */
        char letter = *++format;
        found.fraction = letter == 'f' && !found.fraction ? format - 1 : found.fraction;
        found.clock |= is_letter(letter) && of_clock[(unsigned char)letter];
        found.offset |= letter == 'z';
    }
    return found;
}

/* Where in the string the conversion at offset at of the format begins, or NULL. */
static char *find_conversion(char *string, char *format, size_t at)
{
    format[at] = '\0';
    char *found = strptime(string, format, &(struct tm){.tm_mday = 1});
    format[at] = '%';
    return found;
}

/*
 * Reads %f, which strptime lacks. The fraction is blanked out of both the string and the format,
 * since one call must see all the rest: %I and %p mean nothing apart.
 */
static bool take_out_fraction(struct reading *in, char *string, char *format, size_t at)
{
    char *digits = find_conversion(string, format, at);

    if (!(in->at = digits) || take_fraction(in) == 0)
        return false;
    memset(digits, ' ', (size_t)(in->at - digits));
    format[at] = format[at + 1] = ' ';
    return true;
}

/* strptime gives %s as a time in the zone of TZ, so it is read again, in UTC. */
static bool take_epoch(struct reading *in, char *string, char *format, size_t at)
{
    const char *digits = find_conversion(string, format, at);
    long long seconds = digits ? strtoll(digits, NULL, 10) : -1;

    if (seconds < 0 || seconds > LAST_EPOCH)
        return false;
    int clock = (int)(seconds % DAY_SECONDS);
    in->date = date_from_days(seconds / DAY_SECONDS);
    in->hour = clock / 3600, in->minute = clock / 60 % 60, in->second = clock % 60;
    in->moment.offset = 0;
    return true;
}

static bool take_by_strptime(struct reading *in, const char *format, struct text text)
{
    struct conversions has = find_conversions(format);
    struct tm fields = {.tm_year = 70, .tm_mday = 1};
    char string[LONGEST_TIME + PADDING], copy[LONGEST_TIME];

    if ((has.fraction || has.epoch) && !memccpy(copy, format, '\0', sizeof copy))
        return false;
    *copy_padded(string, text) = '\0';
    *in = (struct reading){.at = string, .end = string + text.size};
    bool taken =
        (!has.fraction || take_out_fraction(in, string, copy, (size_t)(has.fraction - format))) &&
        strptime(string, has.fraction ? copy : format, &fields) == in->end;
    in->at = in->end = NULL;
    in->date = (struct date){fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday};
    in->hour = fields.tm_hour, in->minute = fields.tm_min, in->second = fields.tm_sec;
    if (has.clock || has.epoch)
        in->moment.precision = TO_SECOND;
    if (has.offset || has.epoch) {
        in->moment.offset_style = OFFSET_HHMM;
        in->moment.offset = (int32_t)fields.tm_gmtoff;
    }
    return taken && (!has.epoch || take_epoch(in, string, copy, (size_t)(has.epoch - format)));
}

INLINE bool take_fixed(struct reading *in, size_t digits, int least, int most, int *value)
{
    if (digits_ahead(in) < digits)
        return false;
    *value = take_number(in, digits);
    return *value >= least && *value <= most;
}

static bool take_short_month(struct reading *in)
{
    const struct calendar_name *name = calendar_name_at(in->at);

    if (!name || !name->month || !is_letter(next(in, 2)) || is_letter(next(in, 3)))
        return false;
    in->date.month = name->month;
    in->at += 3;
    return true;
}

INLINE bool take_conversion(struct reading *in, char letter)
{
    if (letter == 'H' || letter == 'M' || letter == 'S')
        in->moment.precision = TO_SECOND;
    switch (letter) {
    case 'Y':
        return take_fixed(in, 4, 1, 9999, &in->date.year);
    case 'm':
        return take_fixed(in, 2, 1, 12, &in->date.month);
    case 'b':
        return take_short_month(in);
    case 'd':
        return take_fixed(in, 2, 1, 31, &in->date.day);
    case 'H':
        return take_fixed(in, 2, 0, 23, &in->hour);
    case 'M':
        return take_fixed(in, 2, 0, 59, &in->minute);
    case 'S':
        return take_fixed(in, 2, 0, 59, &in->second);
    default:
        return false;
    }
}

/* The fast path before strptime: the commonest conversions, at their full widths. */
static bool take_fast(struct reading *in, const char *format)
{
    for (; *format; format++)
        if (!(*format == '%' ? take_conversion(in, *++format) : take(in, *format)))
            return false;
    return in->at == in->end;
}

bool moment_parse_format(struct moment *moment, const struct value_rules *rules, struct text text)
{
    assert(rules->time_format);
    text = text_trim(text);
    struct reading in = {text.data, text.data + text.size, .date = {1970, 1, 1}};

    return text.size && text.size < LONGEST_TIME &&
           (take_fast(&in, rules->time_format) ||
            take_by_strptime(&in, rules->time_format, text)) &&
           reading_finish(&in, rules, moment);
}
