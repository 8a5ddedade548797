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
        in->date.year += in->date.year >= 69 ? 1900 : 2000;
    return true;
}

/* A month's or a day's name, whole or cut to three or four letters. */
static const struct calendar_name *take_name(struct reading *in)
{
    const struct calendar_name *name = calendar_name_at(in->at);
    size_t size = 0;

    if (!name)
        return NULL;
    for (; is_letter(next(in, size)); size++)
        if (name->word[size] != (in->at[size] | 0x20))
            return NULL;
    if (size < 3 || (size > 4 && name->word[size]))
        return NULL;
    in->at += size;
    take(in, '.');
    return name;
}

static bool take_gap(struct reading *in)
{
    const char *start = in->at;

    if (!take(in, '-') && !take(in, '/')) {
        if (!take(in, ','))
            take(in, '.');
        while (take(in, ' '))
            continue;
    }
    return in->at > start;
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

/* 31 Jan 2024, 31-Jan-24, 31JAN2024, Jan 31, 2024. */
static bool take_named_date(struct reading *in)
{
    bool day_first = take_day(in);

    if (day_first)
        take_gap(in);
    if (!take_month_name(in))
        return false;
    take_gap(in);
    return (day_first || (take_day(in) && take_gap(in))) && take_year(in);
}

/* 2024/01/31, 2024-Jan-31, 2024-01. */
static bool take_year_first_date(struct reading *in, enum moment_context context)
{
    in->date = (struct date){take_number(in, 4), 0, 1};
    char separator = next(in, 0);
    if ((!take(in, '-') && !take(in, '/') && !take(in, '.')) ||
        (!take_one_or_two(in, &in->date.month) && !take_month_name(in)))
        return false;
    if (in->at == in->end)
        return context == MOMENT_EXPECTED && separator != '.';
    const char *day = in->at + 1;
    if (!take(in, separator) || !take_one_or_two(in, &in->date.day))
        return false;
    /* 2024.1.3 is how some programs number their versions. */
    return separator != '.' || context == MOMENT_EXPECTED || (day[-4] == '.' && in->at == day + 2);
}

/* in->date holds the day-first reading of a date such as 03/04/2024. */
static enum fault settle_order(struct reading *in, enum date_order stated, bool dotted)
{
    struct date swapped = {in->date.year, in->date.day, in->date.month};
    bool day_first = date_is_valid(in->date), month_first = date_is_valid(swapped);

    if (in->date.day == in->date.month || (!day_first && !month_first))
        return day_first ? FAULT_NONE : FAULT_NOT_TIME;
    if (stated && !(stated == DATES_DAY_FIRST ? day_first : month_first))
        return FAULT_OTHER_DATE_ORDER;
    if (!stated && day_first && month_first && !dotted)
        return FAULT_TWO_WAY_DATE;
    if (stated == DATES_MONTH_FIRST || !day_first)
        in->date = swapped;
    in->moment.clues = stated ? 0 : day_first ? CLUE_DAY_FIRST : CLUE_MONTH_FIRST;
    return FAULT_NONE;
}

/* 31/01/2024, 1/31/24, 31.01.2024. */
static enum fault take_numeric_date(struct reading *in, const struct value_rules *rules,
                                    enum moment_context context)
{
    const char *start = in->at;

    take_one_or_two(in, &in->date.day);
    char separator = *in->at++;
    if (!take_one_or_two(in, &in->date.month) || !take(in, separator))
        return FAULT_NOT_TIME;
    bool short_year = digits_ahead(in) == 2;
    if (!take_year(in))
        return FAULT_NOT_TIME;
    if (separator == '.' && short_year && context == MOMENT_POSSIBLE && !rules->dates &&
        in->at == in->end) {
        /* 1.2.24 is a version, 01.02.24 a date, and 20.10.24 may be either. */
        if (in->at - start != 8 || !date_is_valid(in->date))
            return FAULT_NOT_TIME;
        if (in->date.day >= 10 && in->date.month >= 10)
            return FAULT_TWO_WAY_DATE;
    }
    return settle_order(in, rules->dates, separator == '.');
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
        return take_numeric_date(in, rules, context);
    return take_named_date(in) ? FAULT_NONE : FAULT_NOT_TIME;
}
