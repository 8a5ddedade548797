/* Exact and computed numbers as text. */
#include "value/decimal.h"

#include "sys/report.h"

#include <math.h>

enum { LONGEST_PLAIN = 80 };

#define EIGHT_DIGITS UINT64_C(100000000)
#define SIXTEEN_DIGITS (EIGHT_DIGITS * EIGHT_DIGITS)

/* A byte for each digit, the first on top: 8 digits are split into 4s, 2s and 1s in one word. */
INLINE uint64_t eight_digits(uint64_t value)
{
    uint64_t halves = value / 10000 << 32 | value % 10000;

    halves += (halves * 10486 >> 20 & 0x0000007f0000007f) * (65536 - 100);
    return halves + (halves * 103 >> 10 & 0x000f000f000f000f) * (256 - 10);
}

INLINE char *put_eight(char *out, uint64_t digits)
{
    store_word(out, big_endian(digits + EVERY_BYTE * '0'));
    return out + 8;
}

INLINE char *put_up_to_eight(char *out, uint64_t value)
{
    uint64_t digits = eight_digits(value);
    unsigned zeros = leading_zeros(digits | 1) / 8;

    return put_eight(out, digits << 8 * zeros) - zeros;
}

/* For up to 16 digits. */
INLINE char *put_whole(char *out, uint64_t value)
{
    if (value < EIGHT_DIGITS)
        return put_up_to_eight(out, value);
    return put_eight(put_up_to_eight(out, value / EIGHT_DIGITS),
                     eight_digits(value % EIGHT_DIGITS));
}

static char *put_wide(char *out, wide value)
{
    if (value < SIXTEEN_DIGITS)
        return put_whole(out, (uint64_t)value);
    uint64_t low = (uint64_t)(value % SIXTEEN_DIGITS);
    out = put_eight(put_wide(out, value / SIXTEEN_DIGITS), eight_digits(low / EIGHT_DIGITS));
    return put_eight(out, eight_digits(low % EIGHT_DIGITS));
}

/* For up to 8 digits, and 1 to 7 places. It needs no division by the unit. */
INLINE char *put_tiny(char *out, uint64_t value, unsigned scale, char mark)
{
    uint64_t digits = eight_digits(value), fraction = digits << 8 * (8 - scale);
    unsigned zeros = leading_zeros(digits | UINT64_C(1) << 8 * scale) / 8;

    out = put_eight(out, digits << 8 * zeros) - zeros - scale;
    *out = mark;
    put_eight(out + 1, fraction);
    return out + (fraction ? 9 - lowest_bit(fraction) / 8 : 0);
}

/* For up to 16 digits, and as many places. */
INLINE char *put_short(char *out, uint64_t digits, int32_t scale, char mark)
{
    uint64_t unit = (uint64_t)powers_of_ten[scale],
             fraction = digits % unit * (uint64_t)powers_of_ten[16 - scale];
    uint64_t high = eight_digits(fraction / EIGHT_DIGITS),
             low = eight_digits(fraction % EIGHT_DIGITS);
    size_t kept = (low ? 17 : 9) - lowest_bit((low ? low : high) | UINT64_C(1) << 63) / 8;

    out = put_whole(out, digits / unit);
    *out = mark;
    put_eight(put_eight(out + 1, high), low);
    return out + (fraction ? kept : 0);
}

static char *put_long(char *out, wide digits, int32_t scale, char mark)
{
    char text[3 * LONGEST_PLAIN], *first = text + LONGEST_PLAIN + 1;
    char *end = put_wide(first, digits), *point = end - scale;

    memset(text, '0', (size_t)(first - text));

    first = point <= first ? point - 1 : first;
    memset(end, '0', DECIMAL_DIGITS);
    while (end > point && end[-1] == '0')
        end--;
    memcpy(out, first, (size_t)(point - first));
    out += point - first;
    if (end <= point)
        return out;
    *out++ = mark;
    memcpy(out, point, (size_t)(end - point));
    return out + (end - point);
}

static void print_plain(struct buffer *out, const struct decimal *value, char mark)
{
    wide digits = value->digits < 0 ? -value->digits : value->digits;
    char *to = buffer_room(out, 2 * (size_t)LONGEST_PLAIN);

    *to = '-';
    to += value->digits < 0;
    if (value->scale == 0)
        to = put_wide(to, digits);
    else if (digits < EIGHT_DIGITS && value->scale > 0 && value->scale < 8)
        to = put_tiny(to, (uint64_t)digits, (unsigned)value->scale, mark);
    else if (digits < SIXTEEN_DIGITS && value->scale > 0 && value->scale <= 16)
        to = put_short(to, (uint64_t)digits, value->scale, mark);
    else
        to = put_long(to, digits, value->scale, mark);
    buffer_end_at(out, to);
}

void whole_print(struct buffer *out, uint64_t value)
{
    buffer_end_at(out, put_wide(buffer_room(out, sizeof "18446744073709551615"), value));
}

static void print_with_exponent(struct buffer *out, long double value, char mark)
{
    size_t start = out->size;

    buffer_format(out, "%.*Lg", COMPUTED_DIGITS, isnan(value) ? fabsl(value) : value);
    char *point = strchr(out->data + start, '.');
    if (point)
        *point = mark;
}

void decimal_print(struct buffer *out, const struct decimal *value, char mark)
{
    if (value->digits == 0)
        buffer_add_byte(out, '0');
    else if (value->rounded || value->scale < -DECIMAL_DIGITS || value->scale > LONGEST_PLAIN)
        print_with_exponent(out, decimal_approximate(value), mark);
    else
        print_plain(out, value, mark);
}

void computed_print(struct buffer *out, long double value, char mark)
{
    const long double least = 1e14L, most = 1e15L;
    long double size = fabsl(value);

    if (value != 0 && !(size >= 1e-9L && size < 1e21L)) {
        print_with_exponent(out, value, mark);
        return;
    }
    int power;
    frexp((double)size, &power);
    int32_t scale =
        COMPUTED_DIGITS - (power * 1233 + 4096 * 16) / 4096 + 16; /* 1233/4096 is log10(2) */
    long double scaled = times_power_of_ten(size, scale);
    for (; scaled >= most; scale--)
        scaled /= 10;
    for (; scaled < least && value != 0; scale++)
        scaled *= 10;
    int64_t digits = llrintl(scaled);
    decimal_print(out, &(struct decimal){value < 0 ? -digits : digits, scale, false}, mark);
}
