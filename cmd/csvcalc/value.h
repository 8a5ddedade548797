/* What an expression gives for one row. */
#ifndef CSVCALC_VALUE_H
#define CSVCALC_VALUE_H

#include "csvcalc/arena.h"
#include "value/timestamp.h"

enum value_kind {
    VALUE_NUMBER,      /* digits / 10^scale, with a scale from 0 to MOST_SHORT_SCALE */
    VALUE_LONG_NUMBER, /* any other, and one that was read with a currency sign or % */
    VALUE_TIME,
    VALUE_EMPTY, /* no number, no time, or an unknown truth */
    VALUE_TRUTH,
    VALUE_TEXT,
    VALUE_IN_DOUBT, /* a number or a time that reads two ways; only READ_LOOSELY gives this */
};

enum { MOST_SHORT_SCALE = 18 };

/* In this order, "and" is the least of its arguments, and "or" the greatest. */
enum truth { TRUTH_FALSE, TRUTH_UNKNOWN, TRUTH_TRUE };

struct value {
    union {
        int64_t digits;
        const struct decimal *decimal;
        int64_t seconds; /* since 1970 in UTC */
        int64_t truth;
        const char *bytes; /* padded */
    };
    union {
        int32_t scale;
        uint32_t nanos;
        uint32_t size;
    };
    unsigned kind : 8;
    /*
     * Of text: 1 + the input column that it is from, or 0.
     * Of a number: how many decimal places to print at least.
     * Of a time: an enum timestamp_kind, or EPOCH_STYLE + the unit's decimal places.
     */
    unsigned detail : 24;
};

enum { EPOCH_STYLE = 16, DETAIL_MASK = (1 << 24) - 1 };

INLINE struct value truth_value(int64_t truth)
{
    return (struct value){.truth = truth,
                          .kind = truth == TRUTH_UNKNOWN ? VALUE_EMPTY : VALUE_TRUTH};
}

INLINE struct value known_truth(bool holds)
{
    return (struct value){.truth = holds ? TRUTH_TRUE : TRUTH_FALSE, .kind = VALUE_TRUTH};
}

INLINE struct value empty_value(void)
{
    return truth_value(TRUTH_UNKNOWN);
}

INLINE struct value short_value(int64_t digits, int32_t scale)
{
    return (struct value){.digits = digits, .scale = scale, .kind = VALUE_NUMBER};
}

INLINE struct value time_value(int64_t seconds, uint32_t nanos, unsigned style)
{
    return (struct value){
        .seconds = seconds, .nanos = nanos, .kind = VALUE_TIME, .detail = style & DETAIL_MASK};
}

INLINE struct value text_value(struct text text)
{
    return (struct value){.bytes = text.data, .size = (uint32_t)text.size, .kind = VALUE_TEXT};
}

INLINE struct value empty_text(void)
{
    return text_value(buffer_text(&(struct buffer){0}));
}

INLINE struct text value_text(struct value value)
{
    return (struct text){value.bytes, value.size};
}

INLINE bool is_number(struct value value)
{
    return value.kind <= VALUE_LONG_NUMBER;
}

/* A time of day or an elapsed time, which has no date and no zone. */
INLINE bool is_clock(struct value value)
{
    return value.kind == VALUE_TIME && value.detail == TIMESTAMP_CLOCK;
}

INLINE wide ticks_of(struct value time)
{
    return time.seconds * UNIT_TICKS + time.nanos * SECOND_NANOS;
}

INLINE bool are_short(struct value a, struct value b)
{
    return (a.kind | b.kind) == VALUE_NUMBER;
}

INLINE struct decimal value_decimal(struct value number)
{
    return number.kind == VALUE_NUMBER ? (struct decimal){number.digits, number.scale, false}
                                       : *number.decimal;
}

/* What a short number's digits are multiplied by to give it a scale that is no smaller. */
INLINE int64_t factor_to_scale(struct value number, int32_t scale)
{
    return (int64_t)powers_of_ten[scale - number.scale];
}

INLINE int32_t common_scale(struct value a, struct value b)
{
    return a.scale > b.scale ? a.scale : b.scale;
}

INLINE int compare_short(struct value a, struct value b)
{
    int32_t scale = common_scale(a, b);
    wide left = (wide)a.digits * factor_to_scale(a, scale);
    wide right = (wide)b.digits * factor_to_scale(b, scale);

    return (left > right) - (left < right);
}

/* A short number if it can be one. */
struct value number_value(struct arena *arena, struct decimal number);

/* -1, 0 or 1, for two numbers, two times, two truths or two texts. */
int value_compare(struct value a, struct value b);

/* A time as a number of seconds. */
struct decimal time_in_seconds(struct value time);

/* The time so many seconds after 1970 began. False if it is outside the years 1 to 9999. */
bool time_from_seconds(struct value *time, struct decimal seconds, unsigned style);

/* Appends any value as text: numbers with this decimal mark, and times in this zone. */
void value_print(struct buffer *out, struct value value, char mark, const struct zone *zone);

#endif
