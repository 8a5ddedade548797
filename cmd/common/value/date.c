/* The spellings of a date. */
#include "value/reading.h"

const struct calendar_name calendar_names[32] = {
    [25] = {"january", 1},   [7] = {"february", 2}, [13] = {"march", 3},     [20] = {"april", 4},
    [22] = {"may", 5},       [12] = {"june", 6},    [5] = {"july", 7},       [18] = {"august", 8},
    [28] = {"september", 9}, [2] = {"october", 10}, [27] = {"november", 11}, [1] = {"december", 12},
    [19] = {"monday", 0},    [26] = {"tuesday", 0}, [3] = {"wednesday", 0},  [9] = {"thursday", 0},
    [24] = {"friday", 0},    [0] = {"saturday", 0}, [29] = {"sunday", 0}};

INLINE bool take_one_or_two(struct reading *in, int *value)
{
    size_t digits = digits_ahead(in);

    if (digits != 1 && digits != 2)
        return false;
    *value = take_number(in, digits);
    return true;
}

INLINE bool take_year(struct reading *in)
{
    size_t digits = digits_ahead(in);

    if (digits != 2 && digits != 4)
        return false;
    in->date.year = take_number(in, digits);
    if (digits == 2)
        in->date.year = year_of_two_digits(in->date.year);
    return true;
}

/* A month's or a day's name, whole or cut to three or four letters. */
static const struct calendar_name *take_name(struct reading *in)
{
    const struct calendar_name *name = calendar_name_at(in->at);
    size_t size = 3; /* which the look-up has matched */

    if (!name || in->end - in->at < 3)
        return NULL;
    for (; is_letter(next(in, size)); size++)
        if (name->word[size] != (in->at[size] | 0x20))
            return NULL;
    if (size > 4 && name->word[size])
        return NULL;
    in->at += size;
    take(in, '.');
    return name;
}

INLINE bool take_gap(struct reading *in)
{
    const char *start = in->at, *at = start;
    char first = next(in, 0);

    if (first == '-' || first == '/') {
        in->at++;
        return true;
    }
    at += first == ',' || first == '.';
    while (at < in->end && *at == ' ')
        at++;
    in->at = at;
    return at > start;
}

static bool take_month_name(struct reading *in)
{
    const struct calendar_name *name = take_name(in);

    in->date.month = name ? name->month : 0;
    return in->date.month != 0;
}

static bool take_day(struct reading *in)
{
    if (!take_one_or_two(in, &in->date.day))
        return false;
    if (is_letter(next(in, 0)))
        (void)(take_word(in, "st") || take_word(in, "nd") || take_word(in, "rd") ||
               take_word(in, "th"));
    return true;
}

/* In Dec 4 04:17:44, the 04 is no year. */
INLINE bool clock_comes_next(const struct reading *in)
{
    return in->at[-1] == ' ' && (next(in, 1) == ':' || next(in, 2) == ':');
}

/* 31 Jan 2024, 31-Jan-24, 31JAN2024, Jan 31, 2024, Jan 2024, and Jan 31 before a clock. */
static bool take_named_date(struct reading *in)
{
    bool day_first = take_day(in);

    if (day_first)
        take_gap(in);
    if (!take_month_name(in))
        return false;
    take_gap(in);
    if (!day_first && in->end - in->at == 4 && digits_ahead(in) == 4)
        in->date.day = 1;
    else if (!day_first && !(take_day(in) && take_gap(in)))
        return false;
    if (!clock_comes_next(in))
        return take_year(in);
    in->at--; /* the space belongs to the clock */
    in->year_is_last = true;
    return true;
}

/* 2019.04.19. and 2019. 4. 19., from after the first point. */
static bool take_ordinals(struct reading *in)
{
    take(in, ' ');
    if (!take_one_or_two(in, &in->date.month) || !take(in, '.'))
        return false;
    take(in, ' ');
    return take_one_or_two(in, &in->date.day) && take(in, '.');
}

/* 2024/01/31, 2024-Jan-31, 2024-01. */
static bool take_year_first_date(struct reading *in, enum moment_context context)
{
    in->date = (struct date){take_number(in, 4), 0, 1};
    char separator = next(in, 0);
    if (!take(in, '-') && !take(in, '/') && !take(in, '.'))
        return false;
    const char *month = in->at;
    if (separator == '.' && take_ordinals(in))
        return true;
    in->at = month;
    if (!take_one_or_two(in, &in->date.month) && !take_month_name(in))
        return false;
    if (in->at == in->end)
        return context == MOMENT_EXPECTED && separator != '.';
    const char *day = in->at + 1;
    if (!take(in, separator) || !take_one_or_two(in, &in->date.day))
        return false;
    /* 2024.1.3 is how some programs number their versions. */
    return separator != '.' || context == MOMENT_EXPECTED || (day[-4] == '.' && in->at == day + 2);
}

/* A date such as 03/04/24, as each order reads it. Bit n of a set of orders stands for dates[n]. */
struct readings {
    struct date dates[3];
    unsigned real; /* the orders that give a real date */
};

enum { DMY = 1, MDY = 2, YMD = 4, ANY_ORDER = 7 };

INLINE unsigned clues_against_all_but(unsigned orders)
{
    return (orders ^ ANY_ORDER) * CLUE_NOT_DMY;
}

INLINE bool readings_agree(const struct readings *readings, unsigned orders)
{
    const struct date *first = &readings->dates[lowest_bit(orders)];

    while ((orders &= orders - 1))
        if (memcmp(first, &readings->dates[lowest_bit(orders)], sizeof *first) != 0)
            return false;
    return true;
}

/* Takes the three numbers. A year has two digits, or four if it comes last. */
INLINE bool take_readings(struct reading *in, struct readings *readings, size_t digits)
{
    int first = take_number(in, digits), second;
    char separator = *in->at++;

    if (!take_one_or_two(in, &second) || !take(in, separator))
        return false;
    size_t last_digits = digits_ahead(in);
    if (last_digits != 1 && last_digits != 2 && last_digits != 4)
        return false;
    int last = take_number(in, last_digits);
    if (separator == '.' && last_digits == 4)
        take(in, '.');
    int year = last_digits == 2 ? year_of_two_digits(last) : last;
    *readings = (struct readings){
        {{year, second, first}, {year, first, second}, {year_of_two_digits(first), second, last}}};
    if (last_digits > 1)
        readings->real = (date_is_valid(readings->dates[0]) ? DMY : 0) |
                         (date_is_valid(readings->dates[1]) ? MDY : 0);
    if (digits == 2 && last_digits <= 2 && date_is_valid(readings->dates[2]))
        readings->real |= YMD;
    return true;
}

/* A date with points has its day first where it can, and its year first only on request. */
static unsigned orders_of_dotted(const struct readings *readings)
{
    unsigned orders = readings->real & (DMY | MDY);

    return orders == (DMY | MDY) && !readings_agree(readings, orders) ? DMY : orders;
}

/*
 * Reads a date that is in doubt as its column has been settled. If that order does not fit it, the
 * clues that it gives contradict each other.
 */
INLINE enum fault follow_column(struct reading *in, const struct readings *readings,
                                unsigned orders, unsigned settled)
{
    if (!clues_settle(settled, FAULT_TWO_WAY_DATE))
        return FAULT_TWO_WAY_DATE;
    unsigned fitting = orders & ~settled / CLUE_NOT_DMY;
    in->date = readings->dates[lowest_bit(fitting ? fitting : orders)];
    in->moment.clues = clues_against_all_but(fitting);
    return FAULT_NONE;
}

/* 31/01/2024, 1/31/24, 24-01-31, 31.01.2024. digits is the length of the first number. */
static enum fault take_numeric_date(struct reading *in, const struct value_rules *rules,
                                    enum moment_context context, size_t digits)
{
    const char *start = in->at;
    bool dotted = start[digits] == '.';
    struct readings readings;

    if (!take_readings(in, &readings, digits))
        return FAULT_NOT_TIME;
    unsigned orders = readings.real;
    if (rules->dates) {
        orders &= dotted && rules->dates != DATES_YEAR_FIRST ? DMY | MDY : ANY_ORDER;
        in->date = readings.dates[rules->dates - DATES_DAY_FIRST];
        return orders >> (rules->dates - DATES_DAY_FIRST) & 1 ? FAULT_NONE
               : orders                                       ? FAULT_OTHER_DATE_ORDER
                                                              : FAULT_NOT_TIME;
    }
    if (dotted && context == MOMENT_POSSIBLE && in->at == in->end && in->at[-3] == '.') {
        /* 1.2.24 is a version, 01.02.24 a date, and 20.10.24 may be either. */
        if (in->at - start != 8 || !(orders & DMY))
            return FAULT_NOT_TIME;
        if (start[0] != '0' && start[3] != '0')
            return follow_column(in, &readings, orders, rules->settled);
    }
    orders = dotted ? orders_of_dotted(&readings) : orders;
    if (!orders)
        return FAULT_NOT_TIME;
    in->moment.clues = clues_against_all_but(orders);
    if (!readings_agree(&readings, orders))
        return follow_column(in, &readings, orders, rules->settled);
    in->date = readings.dates[lowest_bit(orders)];
    return FAULT_NONE;
}

enum fault take_date(struct reading *in, const struct value_rules *rules,
                     enum moment_context context)
{
    const struct calendar_name *name = calendar_name_at(in->at);

    if (name && !name->month && (!take_name(in) || !take_gap(in)))
        return FAULT_NOT_TIME;
    size_t digits = digits_ahead(in);
    char after = next(in, digits);
    if (digits == 8 && after == 'T') {
        int packed = take_number(in, 8);
        in->date = (struct date){packed / 10000, packed / 100 % 100, packed % 100};
        return FAULT_NONE;
    }
    if (digits == 4)
        return take_year_first_date(in, context) ? FAULT_NONE : FAULT_NOT_TIME;
    if (digits > 2)
        return FAULT_NOT_TIME;
    if (digits && (after == '/' || after == '-' || after == '.') && is_digit(next(in, digits + 1)))
        return take_numeric_date(in, rules, context, digits);
    return take_named_date(in) ? FAULT_NONE : FAULT_NOT_TIME;
}
