/* The conversions of --time-format, which are those of strptime(3) in the C locale, and %f. */
#ifndef VALUE_CONVERSIONS_H
#define VALUE_CONVERSIONS_H

#include "sys/bytes.h"

/* What a conversion tells. Two that tell the same, such as %m and %b, share one of these. */
enum time_field {
    TIME_NOTHING,
    TIME_YEAR,
    TIME_CENTURY,
    TIME_SHORT_YEAR,
    TIME_MONTH,
    TIME_DAY,
    TIME_DAY_OF_YEAR,
    TIME_WEEKDAY,
    TIME_ISO_YEAR,
    TIME_ISO_WEEK,
    TIME_SUNDAY_WEEK,
    TIME_MONDAY_WEEK,
    TIME_HOUR,
    TIME_HOUR_OF_HALF,
    TIME_AFTERNOON,
    TIME_MINUTE,
    TIME_SECOND,
    TIME_FRACTION,
    TIME_EPOCH,
    TIME_OFFSET,
    TIME_ZONE_NAME,
    TIME_FIELDS
};

/* Sets of fields. */
#define HAS(field) (1U << TIME_##field)
#define HAS_ANY_YEAR (HAS(YEAR) | HAS(CENTURY) | HAS(SHORT_YEAR))
#define HAS_PLAIN_WEEK (HAS(SUNDAY_WEEK) | HAS(MONDAY_WEEK))
#define HAS_ANY_HOUR (HAS(HOUR) | HAS(HOUR_OF_HALF))

struct conversion {
    enum time_field field;
    uint8_t digits; /* the most that it takes, if it is a plain number */
    int16_t least, most;
    const char *stands_for; /* other conversions, as %H:%M does for %R */
};

/* By letter. An unknown one is all zeros. */
extern const struct conversion conversions[UINT8_MAX + 1];

/* From after a %, passes over the flags and widths that matter only in printing. */
INLINE const char *conversion_letter(const char *format)
{
    if (LIKELY(conversions[(unsigned char)*format].field))
        return format;
    while (*format == '_' || *format == '-' || *format == '^' || *format == '#' ||
           is_digit(*format))
        format++;
    return format + (*format == 'E' || *format == 'O');
}

#endif
