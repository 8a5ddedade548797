#include "calc/grid.h"

#include "calc/clock_change.h"
#include "table/compose.h"

/* DuckDB's origins: the first day of 2000 for months, and its first Monday for the rest. */
#define MONTH_ORIGIN INT64_C(946684800)
#define MONDAY_ORIGIN (MONTH_ORIGIN + 2 * DAY_SECONDS)

/* As an instant. */
static struct timestamp read_origin(const struct grid *grid)
{
    const struct timeline *timeline = &grid->timeline;
    const char *origin = grid->given_origin;
    struct buffer padded = {0};
    struct timestamp stamp;
    unsigned clues;

    buffer_add(&padded, text_of(origin));
    if (timestamp_parse(&stamp, &clues, layout_rules(&timeline->table->layout, timeline->column),
                        buffer_text(&padded)) ||
        stamp.kind == TIMESTAMP_EMPTY)
        die("--origin needs a time such as 2024-01-31T09:30, not %s", QUOTED(text_of(origin)));
    buffer_free(&padded);
    if ((stamp.kind == TIMESTAMP_CLOCK) != (timeline->kind == TIMESTAMP_CLOCK))
        die(stamp.kind == TIMESTAMP_CLOCK
                ? "--origin needs a date as well, as in 2024-01-31T09:30"
                : "the times have no date, so --origin must be a time of day, such as 9:30");
    if (stamp.kind == TIMESTAMP_NUMBER && timeline->kind != TIMESTAMP_NUMBER)
        die("the times are dates, so --origin must be one too");
    if (stamp.kind != TIMESTAMP_NUMBER && !timeline->second)
        die("--origin is a date, but the times are numbers in no known unit; give --epoch");
    if ((stamp.kind != TIMESTAMP_NUMBER &&
         __builtin_mul_overflow(stamp.ticks, timeline->second / UNIT_TICKS, &stamp.ticks)) ||
        stamp.ticks > MOST_TICKS || stamp.ticks < -MOST_TICKS ||
        (timeline->second && (stamp.ticks / timeline->second > INT64_C(1) << 38 ||
                              stamp.ticks / timeline->second < -(INT64_C(1) << 38))))
        die("--origin is too far from the times");
    return stamp;
}

/* Without --tz, a time with an offset other than zero cannot be compared with one with none. */
static unsigned kinds_unlike(enum timestamp_kind kind)
{
    const unsigned without_offset = 1U << TIMESTAMP_DATE | 1U << TIMESTAMP_LOCAL;

    if (kind == TIMESTAMP_OFFSET)
        return without_offset;
    return without_offset >> kind & 1 ? 1U << TIMESTAMP_OFFSET : 0;
}

static enum timestamp_kind choose_label(const struct grid *grid)
{
    const struct timeline *timeline = &grid->timeline;
    wide day = DAY_SECONDS * timeline->second;

    if (timeline->kind == TIMESTAMP_NUMBER || timeline->kind == TIMESTAMP_CLOCK)
        return timeline->kind;
    if (timeline->kind == TIMESTAMP_DATE && grid->calendar && grid->origin % day == 0 &&
        timeline->duration->ticks % day == 0)
        return TIMESTAMP_DATE;
    return timeline->zone || timeline->kind >= TIMESTAMP_UTC ? TIMESTAMP_UTC : TIMESTAMP_LOCAL;
}

/* Whether buckets shorter than a day are to start at the same local times all year. */
static bool keeps_to_the_clock(const struct grid *grid)
{
    const struct duration *width = grid->timeline.duration;

    return grid->timeline.zone && !grid->given_origin && !width->bare && width->ticks &&
           DAY_SECONDS * UNIT_TICKS % width->ticks == 0;
}

void grid_settle(struct grid *grid)
{
    const struct timeline *timeline = &grid->timeline;
    const struct duration *width = timeline->duration;

    grid->calendar = keeps_to_the_clock(grid) ||
                     (!width->bare && (width->months || width->ticks >= DAY_SECONDS * UNIT_TICKS));
    grid->repeats_apart = keeps_to_the_clock(grid) && width->ticks <= 3600 * UNIT_TICKS;
    if (grid->given_origin) {
        struct timestamp origin = read_origin(grid);
        grid->origin = grid->calendar ? timeline_to_local(timeline, origin.ticks) : origin.ticks;
        grid->unlike_origin = timeline->zone ? 0 : kinds_unlike(origin.kind);
    } else if (!width->bare && timeline->kind != TIMESTAMP_CLOCK) {
        grid->origin = (width->months ? MONTH_ORIGIN : MONDAY_ORIGIN) * timeline->second;
        grid->origin = grid->calendar ? grid->origin : timeline_from_local(timeline, grid->origin);
    }
    grid->stride = width->months || (grid->calendar && timeline->zone) ? 0 : timeline->span;
    grid->known = (struct bucket){grid->origin - grid->stride, grid->origin};
    grid->label = choose_label(grid);
}

static wide calendar_edge(const struct grid *grid, int64_t number)
{
    const struct timeline *timeline = &grid->timeline;
    int64_t months = timeline->duration->months;

    return timeline_from_local(timeline,
                               months ? timeline_add_months(timeline, grid->origin, number * months)
                                      : grid->origin + number * timeline->span);
}

static struct bucket calendar_bucket(const struct grid *grid, wide ticks)
{
    const struct timeline *timeline = &grid->timeline;
    wide local = timeline_to_local(timeline, ticks);
    struct date from = timeline_date(timeline, grid->origin), to = timeline_date(timeline, local);
    int64_t number = timeline->duration->months
                         ? floor_divide((to.year - from.year) * INT64_C(12) + to.month - from.month,
                                        timeline->duration->months)
                         : (int64_t)floor_divide_wide(local - grid->origin, timeline->span);
    struct bucket bucket = {calendar_edge(grid, number), calendar_edge(grid, number + 1)};

    /* The guess is off if the origin is within a month, or the clocks went back across an edge. */
    while (ticks < bucket.start)
        bucket = (struct bucket){calendar_edge(grid, --number), bucket.start};
    while (ticks >= bucket.end)
        bucket = (struct bucket){bucket.end, calendar_edge(grid, ++number + 1)};
    return bucket;
}

/* Its edges are where the clocks show a multiple of the width, and where they change. */
static struct bucket clock_bucket(const struct timeline *timeline, wide ticks)
{
    wide offset = clock_offset(timeline, ticks);
    wide start = floor_divide_wide(ticks + offset, timeline->span) * timeline->span - offset;
    struct bucket bucket = {start, start + timeline->span};

    if (clock_offset(timeline, bucket.start) != offset)
        bucket.start = clock_change_between(timeline, bucket.start, ticks);
    if (clock_offset(timeline, bucket.end - 1) != offset)
        bucket.end = clock_change_between(timeline, ticks, bucket.end - 1);
    return bucket;
}

struct bucket grid_bucket(struct grid *grid, wide ticks)
{
    wide start = grid->known.end;

    if (ticks < start && ticks >= grid->known.start)
        return grid->known;
    if (!grid->stride)
        return grid->known = grid->repeats_apart ? clock_bucket(&grid->timeline, ticks)
                                                 : calendar_bucket(grid, ticks);
    if (ticks < start || ticks - start >= grid->stride) /* else it is simply the next one */
        start = grid->origin + floor_divide_wide(ticks - grid->origin, grid->stride) * grid->stride;
    return grid->known = (struct bucket){start, start + grid->stride};
}

void grid_print_label(const struct grid *grid, struct bucket bucket, struct buffer *out)
{
    const struct timeline *timeline = &grid->timeline;
    size_t before = out->size;

    if (grid->label == TIMESTAMP_NUMBER) {
        /* A multiple of 10^18 is divided by a shift and the inverse of 5^18 modulo 2^64. */
        int64_t whole =
            (int64_t)((uint64_t)(bucket.start >> TICK_SCALE) * UINT64_C(0xc1773b91fac10669));
        struct decimal start = whole * UNIT_TICKS == bucket.start
                                   ? (struct decimal){whole, 0, false}
                                   : (struct decimal){bucket.start, TICK_SCALE, false};
        add_exact_number(out, timeline->table, timeline->column, &start);
        return;
    }
    char delimiter = timeline->table->header.dialect.delimiter;
    timestamp_print(out, (struct timestamp){bucket.start, grid->label}, timeline->zone);
    if (delimiter == '.' || delimiter == ':' || delimiter == '-' || delimiter == '+')
        quote_if_needed(out, before, delimiter);
}
