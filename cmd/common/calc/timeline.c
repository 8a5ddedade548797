#include "calc/timeline.h"

#include "table/disorder.h"
#include "value/zone.h"

#define FIRST_SECOND INT64_C(-62135596800) /* of year 1 */
#define END_SECOND INT64_C(253402300800)   /* of year 9999 */

void refuse_time(const struct timeline *timeline, const struct cursor *cursor,
                 const char *complaint)
{
    die("%s: %s in column %s %s", CURSOR_WHERE(cursor),
        excerpt_of_field(cursor->batch, cursor_record(cursor), timeline->column).string,
        table_column_label(timeline->table, timeline->column).string, complaint);
}

static bool infer_epoch(struct timeline *timeline, wide ticks)
{
    int places = epoch_places_of(ticks / UNIT_TICKS);

    if (places < 0)
        return false;
    timeline->second = powers_of_ten[TICK_SCALE + places];
    timeline->least = timeline->second * SECOND_NANOS;
    timeline->most = 2 * timeline->least;
    return true;
}

static void keep_to_the_calendar(struct timeline *timeline)
{
    wide edge;

    if (!__builtin_mul_overflow(timeline->second, (wide)FIRST_SECOND, &edge) &&
        edge > timeline->least)
        timeline->least = edge;
    if (!__builtin_mul_overflow(timeline->second, (wide)END_SECOND, &edge) && edge < timeline->most)
        timeline->most = edge;
}

static void begin(struct timeline *timeline, const struct timestamp *stamp,
                  const struct cursor *cursor)
{
    const struct duration *duration = timeline->duration;
    bool numeric = stamp->kind == TIMESTAMP_NUMBER, has_unit = duration->text && !duration->bare;

    *timeline = (struct timeline){duration,        timeline->epoch,
                                  timeline->table, timeline->column,
                                  stamp->kind,     numeric ? timeline->epoch : UNIT_TICKS,
                                  duration->ticks, -MOST_TICKS,
                                  MOST_TICKS,      timeline->table->settings->rules.zone};
    if (stamp->kind == TIMESTAMP_CLOCK)
        timeline->zone = NULL; /* with no date, it has no known offset */
    if (stamp->kind == TIMESTAMP_CLOCK && duration->months)
        refuse_time(timeline, cursor, "has no date, so the duration cannot be in months or years");
    if (!numeric && duration->bare && duration->ticks)
        refuse_time(timeline, cursor,
                    stamp->kind == TIMESTAMP_CLOCK
                        ? "is a time of day, so the duration needs a unit, as in 30s or 5min"
                        : "is a date, so the duration needs a unit, as in 30s or 5min");
    if (!numeric || !has_unit)
        return;
    if (!timeline->second && !infer_epoch(timeline, stamp->ticks))
        refuse_time(timeline, cursor,
                    "is a number in no clear unit; give --epoch s, ms, us or ns, or "
                    "--time-format if it is a date, or a duration with no unit");
    keep_to_the_calendar(timeline);
    wide longest =
        duration->months ? UNIT_TICKS * DAY_SECONDS * 31 * duration->months : duration->ticks;
    if (__builtin_mul_overflow(longest, timeline->second / UNIT_TICKS, &timeline->span) ||
        timeline->span > MOST_TICKS / 2)
        die("the duration %s is too long for this --epoch", duration->text);
}

void timeline_settle(struct timeline *timeline, const struct timestamp *stamp,
                     const struct cursor *cursor)
{
    if (!timeline->kind)
        begin(timeline, stamp, cursor);
    if (!timestamp_kinds_agree(stamp->kind, timeline->kind))
        refuse_time(timeline, cursor,
                    "mixes plain numbers with dates or times of day; use one kind, or read the "
                    "numbers with --time-format");
    if (stamp->ticks < timeline->least || stamp->ticks >= timeline->most)
        refuse_time(timeline, cursor,
                    timeline->epoch ? "is outside the years 1 to 9999; check --epoch"
                                    : "is not in the unit of the times before it; give --epoch if "
                                      "it is, or --time-format");
}

static int64_t whole_seconds(const struct timeline *timeline, wide ticks)
{
    return (int64_t)floor_divide_wide(ticks, timeline->second);
}

wide timeline_to_local(const struct timeline *timeline, wide ticks)
{
    return timeline->zone ? ticks + zone_offset(timeline->zone, whole_seconds(timeline, ticks)) *
                                        timeline->second
                          : ticks;
}

wide timeline_from_local(const struct timeline *timeline, wide local)
{
    bool skipped;

    if (!timeline->zone)
        return local;
    int64_t seconds = whole_seconds(timeline, local),
            utc = zone_to_utc(timeline->zone, seconds, &skipped);
    return utc * timeline->second + (skipped ? 0 : local - seconds * timeline->second);
}

struct date timeline_date(const struct timeline *timeline, wide local)
{
    return date_from_days(floor_divide(whole_seconds(timeline, local), DAY_SECONDS));
}

wide timeline_add_months(const struct timeline *timeline, wide local, int64_t months)
{
    struct date from = timeline_date(timeline, local), to = from;

    months += from.year * INT64_C(12) + from.month - 1;
    to.year = (int)floor_divide(months, 12);
    to.month = (int)(months - to.year * INT64_C(12)) + 1;
    if (to.day > days_in_month(to.year, to.month))
        to.day = days_in_month(to.year, to.month);
    return local + (date_to_days(to) - date_to_days(from)) * DAY_SECONDS * timeline->second;
}

void refuse_earlier_time(const struct timeline *timeline, const struct cursor *cursor)
{
    complain_of_disorder(timeline->table, cursor->batch, cursor->row, STATUS_TROUBLE);
}
