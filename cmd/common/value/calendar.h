/* The proleptic Gregorian calendar. Days count from 1970-01-01. */
#ifndef VALUE_CALENDAR_H
#define VALUE_CALENDAR_H

#include "sys/bytes.h"

#include <assert.h>

#define DAY_SECONDS INT64_C(86400)
#define SECOND_NANOS INT64_C(1000000000)

struct date {
    int year, month, day;
};

INLINE int64_t floor_divide(int64_t value, int64_t divisor)
{
    assert(divisor > 0);
    return value / divisor - (value % divisor < 0);
}

/* The days of a month, in a year with no leap day. */
INLINE unsigned common_days_in(int month)
{
    static const uint8_t days[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month];
}

INLINE int days_in_month(int year, int month)
{
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return (int)common_days_in(month) + (month == 2 && leap);
}

INLINE bool date_is_valid(struct date date)
{
    if (UNLIKELY((unsigned)date.year - 1 >= 9999) || UNLIKELY((unsigned)date.month - 1 >= 12))
        return false;
    unsigned day = (unsigned)date.day - 1;
    return LIKELY(day < common_days_in(date.month)) ||
           day < (unsigned)days_in_month(date.year, date.month);
}

/*
 * Both conversions count in years that begin in March, which puts the leap day last, from a start
 * far enough back that nothing is negative.
 */
enum { YEAR_BIAS = 40000, DAY_BIAS = 719468 + YEAR_BIAS / 400 * 146097 };

INLINE int64_t date_to_days(struct date date)
{
    static const uint16_t before[] = {0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275};
    assert(date.month >= 1 && date.month <= 12);
    uint32_t year = (uint32_t)(date.year + YEAR_BIAS) - (date.month <= 2), century = year / 100;
    uint32_t days = year * 1461 / 4 - century + century / 4 + before[date.month];

    return (int64_t)days + date.day - 1 - DAY_BIAS;
}

INLINE struct date date_from_days(int64_t days)
{
    uint64_t quarters = 4 * (uint64_t)(days + DAY_BIAS) + 3;
    uint64_t in_century = quarters % 146097 | 3;
    uint64_t in_year = in_century % 1461 / 4, month = (5 * in_year + 2) / 153;
    uint64_t year = quarters / 146097 * 100 + in_century / 1461 + (month >= 10);

    return (struct date){(int)year - YEAR_BIAS, (int)(month >= 10 ? month - 9 : month + 3),
                         (int)(in_year - (153 * month + 2) / 5 + 1)};
}

#endif
