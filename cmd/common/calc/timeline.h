/* A time column to compute on: its unit, its zone, and steps of one duration along it. */
#ifndef CALC_TIMELINE_H
#define CALC_TIMELINE_H

#include "table/diagnose.h"
#include "table/feed.h"
#include "value/duration.h"

/* How one duration applies to a column. Set the first four fields. */
struct timeline {
    const struct duration *duration; /* perhaps not given */
    wide epoch;                      /* --epoch, or 0 */
    const struct table *table;
    size_t column;

    enum timestamp_kind kind; /* of the first time; TIMESTAMP_EMPTY until then */
    wide second;              /* in ticks; 0 if that is neither known nor needed */
    wide span;                /* the duration in ticks, unless it is months */
    wide least, most;         /* the times that are known to be in this unit */
    const struct zone *zone;
};

/* Whether a time is of the column's kind and unit. None is, until the first has been admitted. */
INLINE bool timeline_covers(const struct timeline *timeline, const struct timestamp *stamp)
{
    return stamp->ticks >= timeline->least && stamp->ticks < timeline->most &&
           timestamp_kinds_agree(stamp->kind, timeline->kind);
}

void timeline_settle(struct timeline *timeline, const struct timestamp *stamp,
                     const struct cursor *cursor);

/* Call for each time that is not empty, with a cursor on its record. The first settles the unit. */
INLINE void timeline_admit(struct timeline *timeline, const struct timestamp *stamp,
                           const struct cursor *cursor)
{
    if (UNLIKELY(!timeline_covers(timeline, stamp)))
        timeline_settle(timeline, stamp, cursor);
}

/* Whether the times may be local ones, in a zone whose clocks change. */
INLINE bool timeline_has_zone(const struct timeline *timeline)
{
    return timeline->zone && timeline->kind >= TIMESTAMP_DATE;
}

/* Ticks as a number of seconds; or of the column's own unit, if the length of that is not known. */
INLINE struct decimal timeline_seconds(const struct timeline *timeline, wide ticks)
{
    struct decimal seconds = {ticks, TICK_SCALE};

    while (powers_of_ten[seconds.scale] < timeline->second)
        seconds.scale++;
    return seconds;
}

/* Between instants and what the zone's clocks show, both in ticks. */
wide timeline_to_local(const struct timeline *timeline, wide ticks);
wide timeline_from_local(const struct timeline *timeline, wide local);

struct date timeline_date(const struct timeline *timeline, wide local);

/* The same time of day, months later; a day that the month lacks becomes its last. */
wide timeline_add_months(const struct timeline *timeline, wide local, int64_t months);

/* The time one duration after ticks, or with a sign of -1, before. */
INLINE wide timeline_step(const struct timeline *timeline, wide ticks, int sign)
{
    if (!timeline->duration->months)
        return ticks + sign * timeline->span;
    return timeline_from_local(timeline,
                               timeline_add_months(timeline, timeline_to_local(timeline, ticks),
                                                   sign * timeline->duration->months));
}

INLINE wide timeline_after(const struct timeline *timeline, wide ticks)
{
    return timeline_step(timeline, ticks, 1);
}

/* Dies of the cursor's time, of which complaint says what is wrong. */
noreturn void refuse_time(const struct timeline *timeline, const struct cursor *cursor,
                          const char *complaint);

/* Dies of the cursor's record, whose time is before that of the one above. */
noreturn void refuse_earlier_time(const struct timeline *timeline, const struct cursor *cursor);

#endif
