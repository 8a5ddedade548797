/*
 * Local times in the hour that the clocks repeat in autumn. They are read as the hour's first pass,
 * until a series steps back within it: 02:00, 02:30, 02:00, 02:30 are four times in order.
 */
#ifndef CALC_PASSES_H
#define CALC_PASSES_H

#include "calc/clock_change.h"
#include "calc/grid.h"

/* Set the first two fields. */
struct passes {
    struct timeline *timeline;
    bool must_step_back; /* or else it is an error to have times in the hour */

    struct repeated_hour hour;
    wide known_from, known_to; /* between these times there is no other such hour */
    enum { PASS_NONE, PASS_FIRST, PASS_SECOND } pass; /* of the series' latest time */
    struct buffer entry; /* for a message: where the series came into the hour */
};

/* Returns the instant of the cursor's time. last is that of the record before in its series. */
wide passes_place(struct passes *passes, const struct cursor *cursor, const struct timestamp *stamp,
                  wide last);

/* passes_place for any time, which it also admits to the timeline. Dies if it is before last. */
INLINE wide passes_advance(struct passes *passes, const struct cursor *cursor,
                           const struct timestamp *stamp, wide last)
{
    wide ticks = timeline_has_zone(passes->timeline) ? passes_place(passes, cursor, stamp, last)
                                                     : stamp->ticks;

    timeline_admit(passes->timeline, stamp, cursor);
    if (UNLIKELY(ticks < last))
        refuse_earlier_time(passes->timeline, cursor);
    return ticks;
}

/* Call at the end of each series, and of each stretch. */
void passes_leave_hour(struct passes *passes);

/* Adds neighbouring buckets to one until neither of its edges divides a repeated hour. */
struct bucket passes_widen(struct grid *grid, struct bucket bucket);

#endif
