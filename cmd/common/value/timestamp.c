#include "value/timestamp.h"

#include "sys/report.h"
#include "value/scalar.h"
#include "value/zone.h"

#include <stdlib.h>

static enum fault timestamp_of_number(struct timestamp *stamp, struct decimal number)
{
    stamp->kind = TIMESTAMP_NUMBER;
    if (!decimal_at_scale(&number, TICK_SCALE, &stamp->ticks) || stamp->ticks >= MOST_TICKS ||
        stamp->ticks < -MOST_TICKS)
        return FAULT_OUT_OF_RANGE;
    return FAULT_NONE;
}

enum fault timestamp_parse_any(struct timestamp *stamp, unsigned *clues,
                               const struct value_rules *rules, struct text text)
{
    struct scalar scalar;

    if (value_is_missing(rules, text)) {
        *stamp = (struct timestamp){MOST_TICKS, TIMESTAMP_EMPTY};
        return FAULT_NONE;
    }
    enum fault fault = scalar_parse(&scalar, rules, text, SCALAR_EXPECTED);
    if (fault)
        return fault;
    *clues = scalar_clues_as_time(&scalar);
    if (scalar.kind == SCALAR_NUMBER)
        return timestamp_of_number(stamp, decimal_of_number(&scalar.number));
    *stamp = timestamp_of_moment(&scalar.moment);
    return FAULT_NONE;
}

enum fault timestamp_join(struct timestamp *stamp, struct timestamp date, struct timestamp clock,
                          const struct zone *zone)
{
    bool skipped = false;

    if (date.kind == TIMESTAMP_EMPTY || clock.kind == TIMESTAMP_EMPTY) {
        *stamp = (struct timestamp){MOST_TICKS, TIMESTAMP_EMPTY};
        return FAULT_NONE;
    }
    if ((date.kind != TIMESTAMP_DATE && date.kind != TIMESTAMP_LOCAL) ||
        clock.kind != TIMESTAMP_CLOCK)
        return FAULT_NOT_TIME;
    int64_t start = (int64_t)floor_divide_wide(date.ticks, UNIT_TICKS);
    int64_t local = start + zone_offset(zone, start);
    int64_t midnight = floor_divide(local, DAY_SECONDS) * DAY_SECONDS;
    if (date.kind == TIMESTAMP_LOCAL && (local != midnight || date.ticks != start * UNIT_TICKS))
        return FAULT_NOT_TIME;
    *stamp = (struct timestamp){midnight * UNIT_TICKS + clock.ticks, TIMESTAMP_LOCAL};
    if (zone) {
        local = (int64_t)floor_divide_wide(stamp->ticks, UNIT_TICKS);
        int64_t utc = zone_to_utc(zone, local, &skipped);
        stamp->ticks = skipped ? utc * UNIT_TICKS : stamp->ticks + (utc - local) * UNIT_TICKS;
    }
    return FAULT_NONE;
}

static char *put_pair(char *out, char before, int64_t value)
{
    out[0] = before;
    out[1] = (char)('0' + value / 10);
    out[2] = (char)('0' + value % 10);
    return out + 3;
}

static void print_fraction(struct buffer *out, int64_t nanos)
{
    size_t start = out->size;

    /* A 1 in front keeps the leading zeros, and then makes way for the point. */
    for (nanos += SECOND_NANOS; nanos % 1000 == 0;)
        nanos /= 1000;
    whole_print(out, (uint64_t)nanos);
    out->data[start] = '.';
}

static void print_clock(struct buffer *out, wide ticks)
{
    wide size = ticks < 0 ? -ticks : ticks;
    int64_t seconds = (int64_t)(size / UNIT_TICKS),
            nanos = (int64_t)(size - seconds * UNIT_TICKS) / SECOND_NANOS;

    if (ticks < 0)
        buffer_add_byte(out, '-');
    if (seconds / 3600 < 10)
        buffer_add_byte(out, '0');
    whole_print(out, (uint64_t)seconds / 3600);
    buffer_end_at(
        out, put_pair(put_pair(buffer_room(out, 8), ':', seconds / 60 % 60), ':', seconds % 60));
    if (nanos)
        print_fraction(out, nanos);
}

static void print_dated(struct buffer *out, struct timestamp stamp, const struct zone *zone)
{
    int64_t seconds = (int64_t)floor_divide_wide(stamp.ticks, UNIT_TICKS);
    int64_t nanos = (int64_t)(stamp.ticks - seconds * UNIT_TICKS) / SECOND_NANOS,
            offset = zone_offset(zone, seconds);

    /* ISO 8601 has no way to write the odd seconds of an old local mean time. */
    seconds += stamp.kind == TIMESTAMP_DATE ? offset : (offset = offset / 60 * 60);
    int64_t days = floor_divide(seconds, DAY_SECONDS), clock = seconds - days * DAY_SECONDS;
    struct date date = date_from_days(days);
    if (UNLIKELY(date.year < 0 || date.year > 9999)) { /* a bucket's edge; ISO 8601 adds a sign */
        buffer_add_byte(out, date.year < 0 ? '-' : '+');
        date.year = abs(date.year);
        if (date.year > 9999)
            buffer_format(out, "%d", date.year / 10000);
    }
    char *at = buffer_room(out, 32);
    put_pair(at + 1, 0, date.year % 100);
    at[0] = (char)('0' + date.year / 1000 % 10);
    at[1] = (char)('0' + date.year / 100 % 10);
    at = put_pair(put_pair(at + 4, '-', date.month), '-', date.day);
    if (stamp.kind != TIMESTAMP_DATE)
        at = put_pair(put_pair(put_pair(at, 'T', clock / 3600), ':', clock / 60 % 60), ':',
                      clock % 60);
    buffer_end_at(out, at);
    if (nanos)
        print_fraction(out, nanos);
    if (stamp.kind != TIMESTAMP_UTC && stamp.kind != TIMESTAMP_OFFSET)
        return;
    int64_t minutes = (offset < 0 ? -offset : offset) / 60;
    if (offset)
        buffer_end_at(out,
                      put_pair(put_pair(buffer_room(out, 8), offset < 0 ? '-' : '+', minutes / 60),
                               ':', minutes % 60));
    else
        buffer_add_byte(out, 'Z');
}

void timestamp_print(struct buffer *out, struct timestamp stamp, const struct zone *zone)
{
    if (stamp.kind == TIMESTAMP_CLOCK)
        print_clock(out, stamp.ticks);
    else
        print_dated(out, stamp, zone);
}
