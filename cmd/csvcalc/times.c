/* Arithmetic on times. Days and months follow the clocks of --tz; shorter durations are elapsed. */
#include "calc/grid.h"
#include "csvcalc/arithmetic.h"
#include "csvcalc/read.h"
#include "value/zone.h"

/* Of the call's first argument. */
static const struct zone *zone_of(const struct call *call)
{
    return is_clock(argument(call, 0)) ? NULL : call->machine->program->layout->rules.zone;
}

static int64_t to_local(const struct zone *zone, int64_t utc)
{
    return zone ? utc + zone_offset(zone, utc) : utc;
}

static int64_t from_local(const struct zone *zone, int64_t local)
{
    return zone ? zone_to_utc(zone, local, &(bool){false}) : local;
}

/* A date stays one only while it is moved by whole days. */
static unsigned style_after(struct value time, bool whole_days)
{
    return time.detail == TIMESTAMP_DATE && !whole_days ? TIMESTAMP_LOCAL : time.detail;
}

/* like gives the way to print it. */
static struct value time_at(const struct call *call, struct decimal seconds, struct value like,
                            bool whole_days)
{
    struct value time;

    if (time_from_seconds(&time, seconds, style_after(like, whole_days)))
        return time;
    return refuse_call(call, "a time is outside the years 1 to 9999", "test for such values");
}

/* An epoch becomes a date and a time of day. */
struct value apply_time(const struct call *call)
{
    struct value time = argument(call, 0);
    struct timestamp stamp;

    time.detail = time.detail >= EPOCH_STYLE ? TIMESTAMP_UTC : time.detail;
    if (call->node->count == 1)
        return time;
    struct value clock = argument(call, 1);
    if (!is_clock(clock) ||
        timestamp_join(&stamp, (struct timestamp){ticks_of(time), time.detail},
                       (struct timestamp){ticks_of(clock), TIMESTAMP_CLOCK}, zone_of(call)))
        return refuse_call(call, "time(date, clock) has no date, or no time of day",
                           "give the date first, and then a time such as 9:30");
    return time_at(call, (struct decimal){stamp.ticks, TICK_SCALE, false},
                   time_value(0, 0, stamp.kind), false);
}

struct value apply_epoch(const struct call *call)
{
    return number_value(&call->machine->arena, time_in_seconds(argument(call, 0)));
}

struct value apply_difference(const struct call *call)
{
    struct value times[2];

    for (size_t i = 0; i < 2; i++) {
        times[i] = argument(call, i);
        if (times[i].kind != VALUE_TIME) /* a number beside a time is an epoch */
            times[i] = value_read(call->machine, call->row, times[i], READ_TIME);
        if (times[i].kind != VALUE_TIME)
            return empty_value();
    }
    if (!can_compare(call, times[0], times[1]))
        return empty_value();
    if (!times[0].nanos && !times[1].nanos)
        return short_value(times[0].seconds - times[1].seconds, 0);
    return sum_of(call, time_in_seconds(times[0]), time_in_seconds(times[1]), true);
}

/* The second argument in whole seconds, or 0 if it has a fraction or is very long. */
static int64_t whole_seconds(const struct call *call)
{
    int64_t seconds = whole_argument(call, 1);
    return value_compare(argument(call, 1), short_value(seconds, 0)) == 0 ? seconds : 0;
}

static struct value moved(const struct call *call, int sign)
{
    const struct timeline line = {.second = 1};
    const struct zone *zone = zone_of(call);
    enum type type = call->node->arguments[1]->type;
    struct value time = argument(call, 0), result = time;
    int64_t amount = sign * whole_seconds(call);
    bool days = amount ? amount % DAY_SECONDS == 0 : !value_decimal(argument(call, 1)).digits;

    if (type == TYPE_MONTHS && is_clock(time))
        return refuse_call(call, "a time of day is moved by months", "use time(date, clock)");
    if (type == TYPE_MONTHS) {
        wide local = timeline_add_months(&line, to_local(zone, time.seconds), amount);
        result.seconds = from_local(zone, (int64_t)local);
    } else if (amount && days && type == TYPE_DURATION) {
        result.seconds = from_local(zone, to_local(zone, time.seconds) + amount);
    } else {
        struct value sum =
            sum_of(call, time_in_seconds(time), value_decimal(argument(call, 1)), sign < 0);
        return is_number(sum) ? time_at(call, value_decimal(sum), time, days && (!zone || !amount))
                              : sum;
    }
    return time_at(call, time_in_seconds(result), time, true);
}

struct value apply_later(const struct call *call)
{
    return moved(call, 1);
}

struct value apply_earlier(const struct call *call)
{
    return moved(call, -1);
}

/* A grid lasts while the width stays the same, and knows the last bucket that it found. */
struct buckets {
    struct value given; /* the width */
    struct duration width;
    struct grid grid;
    struct value start; /* of that bucket */
};

/* False if the width is not from a nanosecond to ten thousand years. */
static bool lay_grid(struct buckets *buckets, const struct call *call)
{
    struct decimal amount = value_decimal(argument(call, 1));
    struct duration *width = &buckets->width;

    *buckets = (struct buckets){empty_value()};
    if (call->node->arguments[1]->type == TYPE_MONTHS)
        width->months = (int64_t)amount.digits;
    else if (!decimal_at_scale(&amount, TICK_SCALE, &width->ticks) || width->ticks < SECOND_NANOS ||
             width->ticks > UNIT_TICKS * DAY_SECONDS * 366 * 10000)
        return false;
    buckets->given = argument(call, 1);
    buckets->grid.timeline = (struct timeline){width, .kind = TIMESTAMP_DATE, .second = UNIT_TICKS,
                                               .span = width->ticks, .zone = zone_of(call)};
    grid_settle(&buckets->grid);
    buckets->grid.known.start = buckets->grid.known.end;
    return true;
}

struct value apply_bucket(const struct call *call)
{
    struct vector *vector = call->machine->vectors[call->node->number];
    struct buckets *buckets = vector->memo;
    struct value time = argument(call, 0), width = argument(call, 1);
    wide ticks = ticks_of(time);

    if (!buckets)
        buckets = vector->memo = allocate(1, sizeof *buckets);
    bool same_width = buckets->grid.label && buckets->grid.timeline.zone == zone_of(call) &&
                      are_short(width, buckets->given) && compare_short(width, buckets->given) == 0;
    if (!same_width && !lay_grid(buckets, call))
        return empty_value();
    struct grid *grid = &buckets->grid;
    if (grid->calendar && time.detail == TIMESTAMP_OFFSET && !grid->timeline.zone)
        return refuse_call(call, "a time has an offset, so it is not clear whose days are meant",
                           "give --tz, such as --tz UTC");
    if (ticks < grid->known.start || ticks >= grid->known.end || buckets->start.kind != VALUE_TIME)
        buckets->start = time_at(
            call, (struct decimal){grid_bucket(grid, ticks).start, TICK_SCALE, false}, time, true);
    if (buckets->start.kind != VALUE_TIME)
        return buckets->start;
    return time_value(buckets->start.seconds, buckets->start.nanos,
                      style_after(time, grid->label == TIMESTAMP_DATE));
}
