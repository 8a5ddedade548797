#include "csvcalc/value.h"

#define FIRST_SECOND INT64_C(-62135596800) /* of year 1 */
#define END_SECOND INT64_C(253402300800)   /* of year 9999 */

enum { NANO_SCALE = 9 };

struct value number_value(struct arena *arena, struct decimal number)
{
    wide digits = number.digits;

    if (!number.rounded && !number.symbol && number.scale <= MOST_SHORT_SCALE &&
        (number.scale >= 0 || decimal_at_scale(&number, 0, &digits)) && digits == (int64_t)digits)
        return short_value((int64_t)digits, number.scale < 0 ? 0 : number.scale);
    struct decimal *kept = arena_take(arena, sizeof *kept);
    *kept = number;
    return (struct value){.decimal = kept, .kind = VALUE_LONG_NUMBER};
}

static int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

int value_compare(struct value a, struct value b)
{
    if (are_short(a, b))
        return compare_short(a, b);
    if (is_number(a)) {
        struct decimal left = value_decimal(a), right = value_decimal(b);
        return decimal_compare(&left, &right);
    }
    if (a.kind == VALUE_TIME)
        return a.seconds != b.seconds ? order_of(a.seconds, b.seconds) : order_of(a.nanos, b.nanos);
    if (a.kind == VALUE_TRUTH)
        return order_of(a.truth, b.truth);
    size_t shorter = min_size(a.size, b.size), same = common_prefix(a.bytes, b.bytes, shorter);
    return same < shorter ? order_of((unsigned char)a.bytes[same], (unsigned char)b.bytes[same])
                          : order_of(a.size, b.size);
}

struct decimal time_in_seconds(struct value time)
{
    if (!time.nanos)
        return (struct decimal){time.seconds, 0, false};
    return (struct decimal){(wide)time.seconds * SECOND_NANOS + time.nanos, NANO_SCALE, false};
}

bool time_from_seconds(struct value *time, struct decimal seconds, unsigned style)
{
    wide whole = seconds.digits, nanos = 0;

    if (seconds.scale) {
        if (!decimal_at_scale(&seconds, NANO_SCALE, &nanos))
            return false;
        whole = nanos == (int64_t)nanos ? floor_divide((int64_t)nanos, SECOND_NANOS)
                                        : floor_divide_wide(nanos, SECOND_NANOS);
    }
    /* An offset or a zone may put the first and the last day beyond the years in UTC. */
    if (whole < FIRST_SECOND - DAY_SECONDS || whole >= END_SECOND + DAY_SECONDS)
        return false;
    *time = time_value((int64_t)whole, seconds.scale ? (uint32_t)(nanos - whole * SECOND_NANOS) : 0,
                       style);
    return true;
}

/* Adds zeros to the number that was printed from start on, until it has so many places. */
static void pad_places(struct buffer *out, size_t start, size_t places, char mark)
{
    struct text printed = text_from(buffer_text(out), start);
    const char *point = memchr(printed.data, mark, printed.size);
    size_t has = point ? (size_t)(printed.data + printed.size - point - 1) : 0;

    if (has >= places || text_has_between(printed, 'a', 'z')) /* 1e+99, inf */
        return;
    if (!point)
        buffer_add_byte(out, mark);
    for (; has < places; has++)
        buffer_add_byte(out, '0');
}

static void print_number(struct buffer *out, struct decimal number, size_t places, char mark)
{
    size_t start = out->size;

    decimal_print(out, &number, mark);
    if (places)
        pad_places(out, start, places, mark);
}

static void print_time(struct buffer *out, struct value time, char mark, const struct zone *zone)
{
    if (time.detail >= EPOCH_STYLE) {
        struct decimal epoch = time_in_seconds(time);
        epoch.scale -= (int32_t)time.detail - EPOCH_STYLE;
        print_number(out, epoch, 0, mark);
        return;
    }
    enum timestamp_kind kind = time.detail;
    if (zone && kind > TIMESTAMP_DATE)
        kind = TIMESTAMP_UTC;
    timestamp_print(out, (struct timestamp){ticks_of(time), kind}, zone);
}

void value_print(struct buffer *out, struct value value, char mark, const struct zone *zone)
{
    if (is_number(value))
        print_number(out, value_decimal(value), value.detail, mark);
    else if (value.kind == VALUE_TIME)
        print_time(out, value, mark, zone);
    else if (value.kind == VALUE_TRUTH)
        buffer_add(out, text_of(value.truth ? "true" : "false"));
    else if (value.kind == VALUE_TEXT)
        buffer_end_at(out, copy_padded(buffer_room(out, value.size), value_text(value)));
}
