#include "value/conversions.h"

#include "value/time.h"

const struct conversion conversions[UINT8_MAX + 1] = {
    ['Y'] = {TIME_YEAR, 4, 1, 9999},
    ['C'] = {TIME_CENTURY, 2, 0, 99},
    ['y'] = {TIME_SHORT_YEAR, 2, 0, 99},
    ['m'] = {TIME_MONTH, 2, 1, 12},
    ['b'] = {TIME_MONTH},
    ['B'] = {TIME_MONTH},
    ['h'] = {TIME_MONTH},
    ['d'] = {TIME_DAY, 2, 1, 31},
    ['e'] = {TIME_DAY, 2, 1, 31},
    ['j'] = {TIME_DAY_OF_YEAR, 3, 1, 366},
    ['a'] = {TIME_WEEKDAY},
    ['A'] = {TIME_WEEKDAY},
    ['u'] = {TIME_WEEKDAY, 1, 1, 7},
    ['w'] = {TIME_WEEKDAY, 1, 0, 6},
    ['G'] = {TIME_ISO_YEAR, 4, 1, 9999},
    ['g'] = {TIME_ISO_YEAR, 2, 0, 99},
    ['V'] = {TIME_ISO_WEEK, 2, 1, 53},
    ['U'] = {TIME_SUNDAY_WEEK, 2, 0, 53},
    ['W'] = {TIME_MONDAY_WEEK, 2, 0, 53},
    ['H'] = {TIME_HOUR, 2, 0, 23},
    ['k'] = {TIME_HOUR, 2, 0, 23},
    ['I'] = {TIME_HOUR_OF_HALF, 2, 1, 12},
    ['l'] = {TIME_HOUR_OF_HALF, 2, 1, 12},
    ['p'] = {TIME_AFTERNOON},
    ['P'] = {TIME_AFTERNOON},
    ['M'] = {TIME_MINUTE, 2, 0, 59},
    ['S'] = {TIME_SECOND, 2, 0, 60},
    ['f'] = {TIME_FRACTION},
    ['s'] = {TIME_EPOCH},
    ['z'] = {TIME_OFFSET},
    ['Z'] = {TIME_ZONE_NAME},
    ['c'] = {.stands_for = "%a %b %e %H:%M:%S %Y"},
    ['D'] = {.stands_for = "%m/%d/%y"},
    ['x'] = {.stands_for = "%m/%d/%y"},
    ['F'] = {.stands_for = "%Y-%m-%d"},
    ['r'] = {.stands_for = "%I:%M:%S %p"},
    ['R'] = {.stands_for = "%H:%M"},
    ['T'] = {.stands_for = "%H:%M:%S"},
    ['X'] = {.stands_for = "%H:%M:%S"},
    ['n'] = {.stands_for = " "},
    ['t'] = {.stands_for = " "},
};

/* Adds the format's fields to the set. Returns what is wanted instead, or NULL. */
static const char *add_fields(unsigned *has, const char *format) /* NOLINT(misc-no-recursion) */
{
    for (; (format = strchr(format, '%')); format++) {
        format = conversion_letter(format + 1);
        const struct conversion *conversion = &conversions[(unsigned char)*format];
        const char *wanted = NULL;
        if (conversion->stands_for)
            wanted = add_fields(has, conversion->stands_for);
        else if (!conversion->field && *format != '%')
            wanted = "only the conversions that csvtape-records(7) lists";
        else if (conversion->field && *has >> conversion->field & 1)
            wanted = "a format that gives each part of the time once";
        if (wanted)
            return wanted;
        *has |= conversion->field ? 1U << conversion->field : 0;
    }
    return NULL;
}

const char *time_format_check(const char *format)
{
    unsigned has = 0;
    const char *wanted = add_fields(&has, format);
    bool has_day =
        has & HAS_ANY_YEAR && (has & HAS(DAY_OF_YEAR) || (has & HAS(MONTH) && has & HAS(DAY)));

    if (wanted)
        return wanted;
    if (has & HAS(EPOCH) && has & ~(HAS(EPOCH) | HAS(FRACTION) | HAS(OFFSET)))
        return "%s with no other conversion but %f and %z";
    if (!has_day && !(has & HAS(ISO_YEAR)) != !(has & HAS(ISO_WEEK)))
        return "the ISO week %V together with its year, %G or %g";
    if (has & HAS_PLAIN_WEEK && !(has & HAS_ANY_YEAR))
        return "a year, %Y or %y, beside the week %U or %W";
    if (has & HAS(WEEKDAY) && !has_day && !(has & (HAS_PLAIN_WEEK | HAS(ISO_WEEK))))
        return "a whole date, or a year and a week, beside the day of the week";
    if ((has & HAS_ANY_HOUR) == HAS_ANY_HOUR)
        return "one hour, %H or %I";
    if (has & HAS(HOUR_OF_HALF) && !(has & HAS(AFTERNOON)))
        return "%p beside %I, or else %H";
    if (has & HAS(AFTERNOON) && !(has & HAS_ANY_HOUR))
        return "an hour beside %p";
    return NULL;
}
