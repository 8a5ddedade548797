#include "calc/clock_change.h"

wide clock_change_between(const struct timeline *timeline, wide early, wide late)
{
    wide second = timeline->second, offset = clock_offset(timeline, early);

    /* Clocks change at whole seconds. */
    early = floor_divide_wide(early, second);
    late = floor_divide_wide(late, second);
    while (late - early > 1) {
        wide middle = early + (late - early) / 2;
        if (clock_offset(timeline, middle * second) == offset)
            early = middle;
        else
            late = middle;
    }
    return late * second;
}

struct repeated_hour repeated_hour_near(const struct timeline *timeline, wide ticks)
{
    wide day = DAY_SECONDS * timeline->second;
    wide length = clock_offset(timeline, ticks - day) - clock_offset(timeline, ticks + day);

    if (length <= 0)
        return (struct repeated_hour){0};
    wide change = clock_change_between(timeline, ticks - day, ticks + day);
    return (struct repeated_hour){change - length, change, change + length};
}
