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
    TIMESTAMP_CLOCK, /* a time of day or an elapsed time, counted from 0:00 */
    TIMESTAMP_DATE,
    TIMESTAMP_LOCAL, /* a date and a time of day, with no offset */
    TIMESTAMP_UTC,
    TIMESTAMP_OFFSET /* one other than zero */
};

struct timestamp {
    wide ticks; /* an empty time comes after all others */
    enum timestamp_kind kind;
};

/* Rounded down. */
INLINE wide whole_units(wide ticks)
{
    /* UNIT_TICKS is 2^18 times 5^18, and multiplying by this divides a multiple of 5^18. */
    const uint64_t inverse = UINT64_C(0xc1773b91fac10669);
    const int64_t guess = (int64_t)((uint64_t)(ticks >> 18) * inverse);

    return guess * UNIT_TICKS == ticks ? guess : floor_divide_wide(ticks, UNIT_TICKS);
}

/* Whether two kinds can be compared: both numbers, both clocks, or both with dates. */
INLINE bool timestamp_kinds_agree(enum timestamp_kind a, enum timestamp_kind b)
{
    return a == b || (a >= TIMESTAMP_DATE && b >= TIMESTAMP_DATE);
}

INLINE struct timestamp timestamp_of_moment(const struct moment *moment)
{
    enum timestamp_kind kind = moment->dateless       ? TIMESTAMP_CLOCK
                               : moment->offset       ? TIMESTAMP_OFFSET
                               : moment->offset_style ? TIMESTAMP_UTC
                               : moment->precision    ? TIMESTAMP_LOCAL
                                                      : TIMESTAMP_DATE;
    return (struct timestamp){moment->seconds * UNIT_TICKS + (int64_t)moment->nanos * SECOND_NANOS,
                              kind};
}

/*
 * How many decimal places of a second an epoch's unit has, judged by its whole part; -1 if that is
 * not clear. Only the years 2001 to 2033 are taken on trust: a 1 and 9, 12, 15 or 18 more digits.
 */
INLINE int epoch_places_of(wide whole)
{
    for (int places = 0; places <= 9; places += 3)
        if (whole >= powers_of_ten[9 + places] && whole < 2 * powers_of_ten[9 + places])
            return places;
    return -1;
}

/* timestamp_parse without the fast paths. */
enum fault timestamp_parse_any(struct timestamp *stamp, unsigned *clues,
                               const struct value_rules *rules, struct text text);

/* The fast path, for ISO times and short numbers. It declines all else. */
INLINE bool timestamp_parse_plain(struct timestamp *stamp, unsigned *clues,
                                  const struct value_rules *rules, struct text text)
{
    struct decimal number;
    struct moment moment;

    if (rules->time_format || rules->numbers_may_be_missing)
        return false;
    if (text.data[4] == '-' && iso_parse(&moment, rules, text)) {
        *stamp = timestamp_of_moment(&moment);
        *clues = CLUE_DATED_TIME | moment.clues;
    } else if (decimal_parse_short(&number, clues, rules, text)) {
        *stamp = (struct timestamp){(wide)(int64_t)number.digits *
                                        (int64_t)powers_of_ten[TICK_SCALE - number.scale],
                                    TIMESTAMP_NUMBER};
        size_t whole = text.size - (number.scale ? (size_t)number.scale + 1 : 0);
        *clues |= CLUE_NUMERIC_TIME | clue_of_epoch(text.data[0], whole);
    } else {
        return false;
    }
    return true;
}

/* Takes padded text, and accepts what the key flag t does. */
INLINE enum fault timestamp_parse(struct timestamp *stamp, unsigned *clues,
                                  const struct value_rules *rules, struct text text)
{
    return timestamp_parse_plain(stamp, clues, rules, text)
               ? FAULT_NONE
               : timestamp_parse_any(stamp, clues, rules, text);
}

/*
 * The time that the zone's clocks show at a clock on a date, each as timestamp_parse gave it; 25:10
 * falls on the next day. It is empty if either is. FAULT_NOT_TIME means that the date is not a
 * whole day (a midnight will do), or that the clock is not a TIMESTAMP_CLOCK.
 */
enum fault timestamp_join(struct timestamp *stamp, struct timestamp date, struct timestamp clock,
                          const struct zone *zone);

/* Appends ISO 8601 for a date, in zone, or for a clock. TIMESTAMP_LOCAL leaves the offset out. */
void timestamp_print(struct buffer *out, struct timestamp stamp, const struct zone *zone);

#endif
