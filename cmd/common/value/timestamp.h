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

enum stamp_kind { STAMP_EMPTY, STAMP_NUMBER, STAMP_DATE, STAMP_LOCAL, STAMP_UTC, STAMP_OFFSET };

struct stamp {
    wide ticks; /* an empty time comes after all others */
    enum stamp_kind kind;
};

INLINE struct stamp stamp_of_moment(const struct moment *moment)
{
    enum stamp_kind kind = moment->offset         ? STAMP_OFFSET
                           : moment->offset_style ? STAMP_UTC
                           : moment->precision    ? STAMP_LOCAL
                                                  : STAMP_DATE;
    return (struct stamp){moment->seconds * UNIT_TICKS + (int64_t)moment->nanos * SECOND_NANOS,
                          kind};
}

enum fault stamp_parse_any(struct stamp *stamp, unsigned *clues, const struct value_rules *rules,
                           struct text text);

/* Takes padded text, as under the key flag t. */
INLINE enum fault stamp_parse(struct stamp *stamp, unsigned *clues, const struct value_rules *rules,
                              struct text text)
{
    struct decimal number;
    struct moment moment;

    if (rules->time_format || rules->numbers_may_be_missing)
        return stamp_parse_any(stamp, clues, rules, text);
    if (text.data[4] == '-' && iso_parse(&moment, rules, text)) {
        *stamp = stamp_of_moment(&moment);
        *clues = CLUE_DATED_TIME;
    } else if (decimal_parse_short(&number, clues, rules, text)) {
        *stamp = (struct stamp){(wide)(int64_t)number.digits *
                                    (int64_t)powers_of_ten[TICK_SCALE - number.scale],
                                STAMP_NUMBER};
        *clues |= CLUE_NUMERIC_TIME;
    } else {
        return stamp_parse_any(stamp, clues, rules, text);
    }
    return FAULT_NONE;
}

/* For an extract function. */
INLINE bool stamp_extract(struct stamp *stamp, struct parser *parser, const struct fields *fields,
                          size_t column)
{
    unsigned clues = 0;
    enum fault fault =
        stamp_parse(stamp, &clues, &parser->layout->rules, field_value(fields, column));

    return parser_note(parser, fields, column, fault, clues);
}

/* Appends ISO 8601 for ticks of a date, in zone. STAMP_LOCAL leaves the offset out. */
void stamp_print(struct buffer *out, struct stamp stamp, const struct zone *zone);

#endif
