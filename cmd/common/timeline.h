/*
 * A time column to compute on. Its times are counts of ticks: 10^18 to the second if they are
 * dates, and 10^18 to the column's own unit if they are plain numbers.
 */
#ifndef COMMON_TIMELINE_H
#define COMMON_TIMELINE_H

#include "common/complain.h"
#include "common/decimal.h"
#include "common/feed.h"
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

    if (UNLIKELY(fault))
        return parser_fault(parser, fields, column, fault);
    parser_note_clues(parser, fields, column, clues);
    return true;
}

/* Appends ISO 8601 for ticks of a date, in zone. STAMP_LOCAL leaves the offset out. */
void stamp_print(struct buffer *out, struct stamp stamp, const struct zone *zone);

struct duration {
    const char *text; /* NULL until it is given */
    wide ticks;       /* 10^18 to the second, or to the column's unit if it is bare */
    int64_t months;   /* in place of ticks */
    bool bare;
};

option_reader read_duration; /* struct duration */
option_reader read_epoch;    /* wide: ticks to the second */

/* Reads a duration with a unit, or a bare number of seconds, into a double of seconds. */
option_reader read_seconds;

/* How one duration applies to a column. Set the first two fields. */
struct timeline {
    const struct duration *duration; /* perhaps not given */
    wide epoch;                      /* --epoch, or 0 */

    enum stamp_kind kind; /* of the first time; STAMP_EMPTY until then */
    wide second;          /* in ticks; 0 if that is neither known nor needed */
    wide span;            /* the duration in ticks, unless it is months */
    wide least, most;     /* the times that are known to be in this unit */
    const struct zone *zone;
};

void timeline_settle(struct timeline *timeline, const struct stamp *stamp, struct feed *feed,
                     size_t column);

/* Call for each time that is not empty, with the feed's cursor on its record. */
INLINE void timeline_admit(struct timeline *timeline, const struct stamp *stamp, struct feed *feed,
                           size_t column)
{
    if (UNLIKELY(stamp->ticks < timeline->least || stamp->ticks >= timeline->most ||
                 (stamp->kind == STAMP_NUMBER) != (timeline->kind == STAMP_NUMBER)))
        timeline_settle(timeline, stamp, feed, column);
}

/* Between instants and what the zone's clocks show, both in ticks. */
wide timeline_to_local(const struct timeline *timeline, wide ticks);
wide timeline_from_local(const struct timeline *timeline, wide local);

struct date timeline_date(const struct timeline *timeline, wide local);

/* The same time of day, months later; a day that the month lacks becomes its last. */
wide timeline_add_months(const struct timeline *timeline, wide local, int64_t months);

/* The time one duration after ticks. */
INLINE wide timeline_after(const struct timeline *timeline, wide ticks)
{
    if (!timeline->duration->months)
        return ticks + timeline->span;
    return timeline_from_local(timeline,
                               timeline_add_months(timeline, timeline_to_local(timeline, ticks),
                                                   timeline->duration->months));
}

INLINE wide floor_divide_wide(wide value, wide divisor)
{
    wide quotient = value / divisor;
    return quotient - (quotient * divisor > value);
}

/* Dies of the cursor's record, whose time is before that of the one above. */
noreturn void refuse_earlier_time(struct feed *feed);

#endif
