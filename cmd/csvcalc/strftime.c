/* strftime(t, format). The commonest conversions are made here, and the rest by the C library. */
#include "csvcalc/functions.h"
#include "value/zone.h"

#include <time.h>

static const char conversions[] = "aAbBcCdDeFfgGhHIjmMnprRsStTuUVwWxXyYz%";

/* A time on the clocks of --tz. */
struct clock_time {
    struct value time;
    int64_t days;
    int32_t offset;
    struct date date;
    unsigned hour, minute, second;
};

struct node *strftime_rule(struct program *program, struct node *node)
{
    const struct node *format = node->arguments[1];

    if (!is_constant(format))
        refuse_node(program, node, "the format must be text in quotes, or come from --let");
    struct text text = value_text(format->constant);
    for (size_t at = 0; at < text.size; at++) {
        if (text.data[at] != '%' || (++at < text.size && strchr(conversions, text.data[at])))
            continue;
        struct node place = *format;
        place.at += format->type == TYPE_TEXT ? at : 0;
        refuse_node(program, &place, "strftime has no such conversion; after %% write one of %s",
                    conversions);
    }
    return node;
}

INLINE char *put_pair(char *out, unsigned value)
{
    out[0] = (char)('0' + value / 10);
    out[1] = (char)('0' + value % 10);
    return out + 2;
}

INLINE char *put_after(char *out, char before, unsigned value)
{
    *out = before;
    return put_pair(out + 1, value);
}

INLINE char *put_year(char *out, int year)
{
    return put_pair(put_pair(out, (unsigned)year / 100), (unsigned)year % 100);
}

INLINE char *put_micros(char *out, unsigned micros)
{
    return put_pair(put_pair(put_pair(out, micros / 10000), micros / 100 % 100), micros % 100);
}

INLINE char *put_offset(char *out, int32_t offset)
{
    unsigned minutes = (unsigned)(offset < 0 ? -offset : offset) / 60;

    return put_pair(put_after(out, offset < 0 ? '-' : '+', minutes / 60), minutes % 60);
}

/* Returns the end, or NULL for a conversion that is not among the commonest. */
INLINE char *put_common(char *out, char conversion, const struct clock_time *at)
{
    const unsigned month = (unsigned)at->date.month, day = (unsigned)at->date.day;
    const bool four_digits = at->date.year >= 0 && at->date.year <= 9999;

    switch (conversion) {
    case 'Y':
        return four_digits ? put_year(out, at->date.year) : NULL;
    case 'm':
        return put_pair(out, month);
    case 'd':
        return put_pair(out, day);
    case 'H':
        return put_pair(out, at->hour);
    case 'M':
        return put_pair(out, at->minute);
    case 'S':
        return put_pair(out, at->second);
    case 'F':
        return four_digits
                   ? put_after(put_after(put_year(out, at->date.year), '-', month), '-', day)
                   : NULL;
    case 'T':
        return put_after(put_after(put_pair(out, at->hour), ':', at->minute), ':', at->second);
    case 'f':
        return put_micros(out, at->time.nanos / 1000);
    case 'z':
        return put_offset(out, at->offset);
    default:
        return NULL;
    }
}

static void add_other(struct buffer *out, char conversion, const struct clock_time *at)
{
    enum { ROOM = 64, THURSDAY = 4 };
    const struct tm parts = {
        .tm_sec = (int)at->second,
        .tm_min = (int)at->minute,
        .tm_hour = (int)at->hour,
        .tm_mday = at->date.day,
        .tm_mon = at->date.month - 1,
        .tm_year = at->date.year - 1900,
        .tm_wday = (int)((at->days % 7 + 7 + THURSDAY) % 7),
        .tm_yday = (int)(at->days - date_to_days((struct date){at->date.year, 1, 1}))};
    char *room = buffer_room(out, ROOM);

    out->size += strftime(room, ROOM, (char[]){'%', conversion, '\0'}, &parts);
}

/* For %s, which the C library would work out under $TZ. */
static void add_seconds(struct buffer *out, int64_t seconds)
{
    if (seconds < 0)
        buffer_add_byte(out, '-');
    whole_print(out, (uint64_t)(seconds < 0 ? -seconds : seconds));
}

struct value apply_strftime(const struct call *call)
{
    const struct zone *zone = call->machine->program->layout->rules.zone;
    const struct text format = text_argument(call, 1);
    struct buffer *out = &call->machine->scratch;
    struct clock_time at = {argument(call, 0)};

    at.offset = zone && !is_clock(at.time) ? zone_offset(zone, at.time.seconds) : 0;
    at.days = floor_divide(at.time.seconds + at.offset, DAY_SECONDS);
    at.date = date_from_days(at.days);
    unsigned clock = (unsigned)(at.time.seconds + at.offset - at.days * DAY_SECONDS);
    at.hour = clock / 3600;
    at.minute = clock / 60 % 60;
    at.second = clock % 60;

    const size_t room = format.size * 5; /* %F makes ten bytes of two */
    char *to = buffer_room(out, room);
    for (size_t i = 0; i < format.size; i++) {
        if (format.data[i] != '%') {
            *to++ = format.data[i];
            continue;
        }
        char *end = put_common(to, format.data[++i], &at);
        if (!end) {
            buffer_end_at(out, to);
            if (format.data[i] == 's')
                add_seconds(out, at.time.seconds);
            else
                add_other(out, format.data[i], &at);
            end = buffer_room(out, room);
        }
        to = end;
    }
    buffer_end_at(out, to);
    return scratch_value(call->machine);
}
