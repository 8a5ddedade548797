#include "calc/passes.h"

static void look_around(struct passes *passes, wide ticks)
{
    wide reach = DAY_SECONDS / 2 * passes->timeline->second;

    passes->hour = repeated_hour_near(passes->timeline, ticks);
    passes->known_from = ticks - reach;
    passes->known_to = ticks + reach;
}

static void enter_hour(struct passes *passes, const struct cursor *cursor)
{
    passes->pass = PASS_FIRST;
    passes->entry.size = 0;
    if (passes->must_step_back)
        buffer_format(&passes->entry, "%s: %s", CURSOR_WHERE(cursor),
                      QUOTED(cursor_record(cursor)));
}

void passes_leave_hour(struct passes *passes)
{
    if (passes->pass == PASS_FIRST && passes->must_step_back)
        die("%s is in an hour that the clocks repeat, and the series does not step back to show "
            "where the second pass begins; use the rows in the order they were recorded, or give "
            "--repeated first to take them all for the first pass",
            buffer_string(&passes->entry));
    passes->pass = PASS_NONE;
}

wide passes_place(struct passes *passes, const struct cursor *cursor, const struct timestamp *stamp,
                  wide last)
{
    const struct repeated_hour *hour = &passes->hour;
    wide ticks = stamp->ticks;

    if (passes->pass && (ticks < hour->start || ticks >= hour->end))
        passes_leave_hour(passes);
    if (stamp->kind != TIMESTAMP_LOCAL)
        return ticks;
    if (ticks < passes->known_from || ticks >= passes->known_to)
        look_around(passes, ticks);
    if (ticks < hour->start || ticks >= hour->change)
        return ticks;
    if (!passes->pass)
        enter_hour(passes, cursor);
    if (ticks < last)
        passes->pass = PASS_SECOND;
    return passes->pass == PASS_SECOND ? ticks + (hour->end - hour->change) : ticks;
}

static bool divides(struct repeated_hour hour, wide edge)
{
    return edge > hour.start && edge < hour.end;
}

struct bucket passes_widen(struct grid *grid, struct bucket bucket)
{
    struct repeated_hour hour;

    while (divides(hour = repeated_hour_near(&grid->timeline, bucket.start), bucket.start))
        bucket.start = grid_bucket(grid, hour.start).start;
    while (divides(hour = repeated_hour_near(&grid->timeline, bucket.end), bucket.end))
        bucket.end = grid_bucket(grid, hour.end - 1).end;
    return bucket;
}
