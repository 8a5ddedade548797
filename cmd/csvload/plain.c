#include "csvload/plain.h"

#include "sys/report.h"
#include "value/timestamp.h"

/* A number that would need more zeros than this keeps an exponent. */
enum { MOST_ZEROS = 65 };
_Static_assert(MOST_ZEROS + sizeof "-0." <= PLAIN_GROWTH, "the zeros must fit");

/* Makes the number a time, in the unit that --epoch gives. */
static enum fault read_as_epoch(struct scalar *scalar, wide epoch)
{
    const int64_t first = date_to_days((struct date){1, 1, 1}) * DAY_SECONDS;
    const int64_t end = date_to_days((struct date){10000, 1, 1}) * DAY_SECONDS;
    struct decimal value = decimal_of_number(&scalar->number);
    wide nanos;

    if (!decimal_multiply(&value, &(struct decimal){UNIT_TICKS * SECOND_NANOS / epoch}) ||
        !decimal_at_scale(&value, 0, &nanos))
        return FAULT_OUT_OF_RANGE;
    wide seconds = floor_divide_wide(nanos, SECOND_NANOS);
    if (seconds < first || seconds >= end)
        return FAULT_OUT_OF_RANGE;
    scalar->kind = SCALAR_TIME;
    scalar->moment = (struct moment){(int64_t)seconds, (uint32_t)(nanos - seconds * SECOND_NANOS)};
    return FAULT_NONE;
}

enum fault plain_read(struct scalar *scalar, const struct filled_column *column, struct text text)
{
    if (column->type.kind == KIND_NUMBER) {
        scalar->kind = SCALAR_NUMBER;
        return number_parse(&scalar->number, &column->rules, text, NUMBER_EXPECTED);
    }
    enum fault fault = scalar_parse(scalar, &column->rules, text, SCALAR_EXPECTED);
    if (!fault && scalar->kind == SCALAR_NUMBER && column->epoch)
        fault = read_as_epoch(scalar, column->epoch);
    bool is_clock = scalar->kind == SCALAR_CLOCK ||
                    (!fault && scalar->kind == SCALAR_TIME && scalar->moment.dateless);
    if (scalar->kind == SCALAR_NUMBER || is_clock != (column->type.kind == KIND_CLOCK))
        return FAULT_NOT_TIME;
    return fault;
}

struct complaint plain_complaint(const struct filled_column *column, enum fault fault)
{
    struct complaint complaint = complaint_about(fault);

    /* The usual remedies for these name a key flag. */
    if (fault == FAULT_TWO_WAY_DATE || fault == FAULT_OTHER_DATE_ORDER)
        complaint.remedy = "give the column's order with --dates dmy, mdy or ymd";
    if (fault == FAULT_NOT_TIME)
        complaint.remedy = "give its --time-format or --epoch, or list it in --na";
    if (fault == FAULT_OTHER_DECIMAL)
        complaint.remedy = "give the other mark";
    if (column->type.kind == KIND_CLOCK)
        complaint = (struct complaint){"is not a time of day", "correct it, or list it in --na"};
    return complaint;
}

static void add_zeros(struct buffer *out, int64_t count)
{
    while (count--)
        buffer_add_byte(out, '0');
}

/* Appends the digits with no leading zeros, and returns how many are to stand after the point. */
static int64_t add_digits(struct buffer *out, const struct number *number)
{
    char *const start = buffer_room(out, number->digits.size), *to = start;

    for (size_t at = 0; at < number->digits.size; at++)
        if (is_digit(number->digits.data[at]) && (to > start || number->digits.data[at] != '0'))
            *to++ = number->digits.data[at];
    buffer_end_at(out, to);
    return (int64_t)number->fraction - number->exponent;
}

/* Makes the digits from start on a number with so many of them after the point. */
static void place_point(struct buffer *out, size_t start, int64_t scale)
{
    int64_t count = (int64_t)(out->size - start);

    if (scale < -MOST_ZEROS || scale > count + MOST_ZEROS) {
        buffer_format(out, "e%" PRId64, -scale);
    } else if (scale <= 0) {
        add_zeros(out, -scale);
    } else {
        size_t moved = (size_t)(scale < count ? scale : count);
        size_t gap = scale < count ? 1 : (size_t)(scale - count) + 2;
        char *tail = (char *)buffer_extend(out, gap) - moved;
        memmove(tail + gap, tail, moved);
        memset(tail, '0', gap);
        tail[gap > 1] = '.';
    }
}

static bool fits_int64(const struct decimal *value)
{
    wide whole;

    return !value->rounded && decimal_at_scale(value, 0, &whole) && whole == (int64_t)whole &&
           decimal_compare(value, &(struct decimal){whole}) == 0;
}

static const char *check_storage(const struct number *number, enum storage storage)
{
    if (storage == STORED_EXACTLY)
        return NULL;
    struct decimal value = decimal_of_number(number);
    if (storage == STORED_AS_INT64)
        return fits_int64(&value) ? NULL : "is out of range";
    bool fits = storage == STORED_AS_FLOAT ? fits_float(&value) : fits_double(&value);
    return fits || (storage == STORED_AS_INT64_OR_DOUBLE && fits_int64(&value))
               ? NULL
               : "would be rounded";
}

static const char *print_number(struct buffer *out, const struct column_type *type,
                                const struct number *number)
{
    if (number->negative)
        buffer_add_byte(out, '-');
    if (number->infinite) {
        buffer_add(out, text_of("Infinity"));
        return type->scale == ANY_SCALE ? NULL : "is out of range";
    }
    size_t start = out->size;
    int64_t scale = add_digits(out, number);
    /* Trailing zeros are kept only where the column keeps them. */
    int64_t kept = type->storage == STORED_EXACTLY || type->scale < 0 ? type->scale : 0;
    if (out->size == start) {
        out->size -= number->negative;
        start = out->size;
        buffer_add_byte(out, '0');
        place_point(out, start, type->scale == ANY_SCALE && scale > 0 && kept ? scale : 0);
        return NULL;
    }
    for (; scale > kept && out->data[out->size - 1] == '0'; scale--)
        out->size--;
    place_point(out, start, scale);
    return scale > type->scale ? "would be rounded" : check_storage(number, type->storage);
}

static const char *print_fraction(struct buffer *out, const struct column_type *type,
                                  uint32_t nanos)
{
    int32_t digits = 9;

    if (nanos == 0)
        return NULL;
    for (; nanos % 10 == 0; nanos /= 10)
        digits--;
    size_t start = out->size;
    whole_print(out, (uint64_t)powers_of_ten[digits] + nanos);
    out->data[start] = '.'; /* in place of the 1 that held the leading zeros */
    return digits > type->scale ? "would lose part of its second" : NULL;
}

static const char *print_date(struct buffer *out, const struct moment *moment)
{
    int64_t written = moment->seconds + moment->offset;

    timestamp_print(out, (struct timestamp){written * UNIT_TICKS, TIMESTAMP_DATE}, NULL);
    return written % DAY_SECONDS || moment->nanos ? "would lose its time of day" : NULL;
}

static const char *print_time(struct buffer *out, const struct column_type *type,
                              const struct moment *moment, const char *utc_suffix)
{
    timestamp_print(out, (struct timestamp){moment->seconds * UNIT_TICKS, TIMESTAMP_LOCAL}, NULL);
    out->data[out->size - strlen("T09:30:00")] = ' ';
    const char *loss = print_fraction(out, type, moment->nanos);
    if (type->zoned && utc_suffix)
        buffer_add(out, text_of(utc_suffix));
    return loss;
}

static const char *print_clock(struct buffer *out, const struct column_type *type,
                               const struct moment *moment)
{
    wide nanos = decimal_of_moment(moment).digits;

    if (nanos < 0) {
        buffer_add_byte(out, '-');
        nanos = -nanos;
    }
    timestamp_print(out, (struct timestamp){nanos / SECOND_NANOS * UNIT_TICKS, TIMESTAMP_CLOCK},
                    NULL);
    return print_fraction(out, type, (uint32_t)(nanos % SECOND_NANOS));
}

const char *plain_print(struct buffer *out, const struct filled_column *column,
                        const struct scalar *scalar, const char *utc_suffix)
{
    const struct column_type *type = &column->type;

    if (type->kind == KIND_NUMBER)
        return print_number(out, type, &scalar->number);
    if (type->kind == KIND_DATE)
        return print_date(out, &scalar->moment);
    if (type->kind == KIND_CLOCK)
        return print_clock(out, type, &scalar->moment);
    return print_time(out, type, &scalar->moment, utc_suffix);
}
