/*
 * A time to compute with, as a count of ticks: 10^18 to the second if it is a date, and 10^18 to
 * the column's own unit if it is a plain number.
 */
#ifndef VALUE_TIMESTAMP_H
#define VALUE_TIMESTAMP_H

#include "value/decimal.h"
#include "value/iso.h"

enum { TICK_SCALE = 18 };
#define UNIT_TICKS ((wide)INT64_C(1000000000000000000))
#define MOST_TICKS (UNIT_TICKS * UNIT_TICKS * 50) /* the sum of three still fits */

enum timestamp_kind {
    TIMESTAMP_EMPTY,
    TIMESTAMP_NUMBER,
    TIMESTAMP_DATE,
    TIMESTAMP_LOCAL, /* a date and a time of day, with no offset */
    TIMESTAMP_UTC,
    TIMESTAMP_OFFSET /* one other than zero */
};

struct timestamp {
    wide ticks; /* an empty time comes after all others */
    enum timestamp_kind kind;
};

INLINE struct timestamp timestamp_of_moment(const struct moment *moment)
{
    enum timestamp_kind kind = moment->offset         ? TIMESTAMP_OFFSET
                               : moment->offset_style ? TIMESTAMP_UTC
                               : moment->precision    ? TIMESTAMP_LOCAL
                                                      : TIMESTAMP_DATE;
    return (struct timestamp){moment->seconds * UNIT_TICKS + (int64_t)moment->nanos * SECOND_NANOS,
                              kind};
}

/* timestamp_parse without the fast paths. */
enum fault timestamp_parse_any(struct timestamp *stamp, unsigned *clues,
                               const struct value_rules *rules, struct text text);

/* Takes padded text, and accepts what the key flag t does. */
INLINE enum fault timestamp_parse(struct timestamp *stamp, unsigned *clues,
                                  const struct value_rules *rules, struct text text)
{
    struct decimal number;
    struct moment moment;

    if (rules->time_format || rules->numbers_may_be_missing)
        return timestamp_parse_any(stamp, clues, rules, text);
    if (text.data[4] == '-' && iso_parse(&moment, rules, text)) {
        *stamp = timestamp_of_moment(&moment);
        *clues = CLUE_DATED_TIME;
    } else if (decimal_parse_short(&number, clues, rules, text)) {
        *stamp = (struct timestamp){(wide)(int64_t)number.digits *
                                        (int64_t)powers_of_ten[TICK_SCALE - number.scale],
                                    TIMESTAMP_NUMBER};
        *clues |= CLUE_NUMERIC_TIME;
    } else {
        return timestamp_parse_any(stamp, clues, rules, text);
    }
    return FAULT_NONE;
}

/* Appends ISO 8601 for ticks of a date, in zone. TIMESTAMP_LOCAL leaves the offset out. */
void timestamp_print(struct buffer *out, struct timestamp stamp, const struct zone *zone);

#endif
