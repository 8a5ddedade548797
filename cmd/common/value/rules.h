/* How values are to be read. */
#ifndef VALUE_RULES_H
#define VALUE_RULES_H

#include "value/clues.h"

enum date_order { DATES_UNSTATED, DATES_DAY_FIRST, DATES_MONTH_FIRST, DATES_YEAR_FIRST };

struct zone;

struct value_rules {
    char decimal;                /* '.', ',' or 0 if unstated */
    bool point_may_group;        /* 1.234 reads two ways, as it does in a semicolon file */
    enum date_order dates;       /* of 03/04/2024 */
    const char *time_format;     /* for strptime, or NULL */
    const struct zone *zone;     /* of times with no offset; NULL for UTC */
    const char *missing;         /* words for an empty value: strings end to end, then "" */
    bool numbers_may_be_missing; /* some of those have digits, such as -999 */
    unsigned settled; /* the column's known clues, for values that would otherwise read two ways */
};

#define DEFAULT_MISSING "NA\0N/A\0#N/A\0NaN\0null\0\\N\0"

enum { NARROWED_SIZE = 64 };

/* Copies a short value with its full-width digits and marks made ASCII. Empty if it has none. */
struct text value_narrowed(char copy[NARROWED_SIZE], struct text text);

/* Takes the words for an empty value from a list, as --na gives it. They are held in storage. */
void value_rules_set_missing(struct value_rules *rules, struct buffer *storage, const char *list);

bool value_is_missing_word(const struct value_rules *rules, struct text text);

/* Whether the text is blank or one of the words for an empty value, or equals one as a number. */
INLINE bool value_is_missing(const struct value_rules *rules, struct text text)
{
    if (text.size && is_digit(text.data[0]) && !rules->numbers_may_be_missing)
        return false;
    return value_is_missing_word(rules, text);
}

#endif
