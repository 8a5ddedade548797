/* Where on a timeline the clocks of its zone change. All times are instants, in ticks. */
#ifndef CALC_CLOCK_CHANGE_H
#define CALC_CLOCK_CHANGE_H

#include "calc/timeline.h"

/* How far the clocks are ahead of UTC. */
INLINE wide clock_offset(const struct timeline *timeline, wide ticks)
{
    return timeline_to_local(timeline, ticks) - ticks;
}

/* The first instant that has another offset than early has. The offset of late must be another. */
wide clock_change_between(const struct timeline *timeline, wide early, wide late);

/* The clocks show the same times from start to change as from change to end. */
struct repeated_hour {
    wide start, change, end;
};

/* The one whose change is within a day of ticks. If there is none, all three times are equal. */
struct repeated_hour repeated_hour_near(const struct timeline *timeline, wide ticks);

#endif
