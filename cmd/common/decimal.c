#include "common/decimal.h"

#include "common/report.h"

#include <math.h>

enum { INFINITE_SCALE = -2000000000, LONGEST_PLAIN = 80 };

#define E19 ((wide)UINT64_C(10000000000000000000))
#define FIVE_POWERS(first) (first), (first)*10, (first)*100, (first)*1000, (first)*10000
#define TEN_POWERS(first) FIVE_POWERS(first), FIVE_POWERS((first)*100000)

const wide powers_of_ten[DECIMAL_DIGITS + 1] = {
    TEN_POWERS((wide)1),  TEN_POWERS((wide)10000000000),
    TEN_POWERS(E19 * 10), FIVE_POWERS(E19 * 100000000000),
    E19 *(E19 / 1000),    E19 *(E19 / 100),
    E19 *(E19 / 10),      E19 *E19};

enum fault decimal_parse_any(struct decimal *value, unsigned *clues,
                             const struct value_rules *rules, struct text text)
{
    struct number number;
    enum fault fault = number_parse(&number, rules, text, NUMBER_EXPECTED);

    if (fault)
        return fault;
    *value = (struct decimal){0, (int32_t)number.fraction - number.exponent, false};
    for (size_t at = 0; at < number.digits.size; at++) {
        char c = number.digits.data[at];
        if (is_digit(c) && value->digits < powers_of_ten[DECIMAL_DIGITS - 1]) {
            value->digits = value->digits * 10 + (c - '0');
        } else if (is_digit(c)) {
            value->scale--;
            value->rounded |= c != '0';
        }
    }
    if (number.infinite)
        *value = (struct decimal){1, INFINITE_SCALE, true};
    if (number.negative)
        value->digits = -value->digits;
    *clues = number.clues;
    return FAULT_NONE;
}

bool decimal_from_string(struct decimal *value, struct text text)
{
    struct value_rules rules = {.decimal = memchr(text.data, ',', text.size) ? 0 : '.'};
    unsigned clues;

    return text.size && is_digit(text.data[text.size - 1]) &&
           !decimal_parse_any(value, &clues, &rules, text);
}

bool decimal_at_scale(const struct decimal *value, int32_t scale, wide *digits)
{
    int64_t shift = (int64_t)scale - value->scale;

    if (shift >= 0 && shift <= 18 && value->digits == (int64_t)value->digits) {
        *digits = (wide)(int64_t)value->digits * (int64_t)powers_of_ten[shift];
        return true;
    }
    if (value->digits == 0 || shift < -DECIMAL_DIGITS) {
        *digits = -(value->digits < 0);
        return true;
    }
    if (shift >= 0)
        return shift <= DECIMAL_DIGITS &&
               !__builtin_mul_overflow(value->digits, powers_of_ten[shift], digits);
    *digits = value->digits / powers_of_ten[-shift] - (value->digits % powers_of_ten[-shift] < 0);
    return true;
}

static struct decimal without_trailing_zeros(struct decimal value)
{
    for (; value.digits && value.digits % 10 == 0; value.scale--)
        value.digits /= 10;
    return value;
}

static bool add_aligned(struct decimal *sum, struct decimal a, struct decimal b)
{
    int32_t scale = a.digits && (!b.digits || a.scale > b.scale) ? a.scale : b.scale;
    wide left, right;

    if (!decimal_at_scale(&a, scale, &left) || !decimal_at_scale(&b, scale, &right) ||
        __builtin_add_overflow(left, right, &left))
        return false;
    *sum = (struct decimal){left, scale, false};
    return true;
}

bool decimal_add_any(struct decimal *sum, const struct decimal *value)
{
    return !sum->rounded && !value->rounded &&
           (add_aligned(sum, *sum, *value) ||
            add_aligned(sum, without_trailing_zeros(*sum), without_trailing_zeros(*value)));
}

bool decimal_multiply(struct decimal *product, const struct decimal *factor)
{
    struct decimal result = {0};

    if (product->rounded || factor->rounded ||
        __builtin_add_overflow(product->scale, factor->scale, &result.scale) ||
        __builtin_mul_overflow(product->digits, factor->digits, &result.digits))
        return false;
    *product = result;
    return true;
}

int decimal_compare_any(const struct decimal *a, const struct decimal *b)
{
    wide digits;

    if (a->scale > b->scale)
        return -decimal_compare_any(b, a);
    if (!decimal_at_scale(a, b->scale, &digits))
        return a->digits < 0 ? -1 : 1;
    return (digits > b->digits) - (digits < b->digits);
}

static long double power_of_ten(int64_t exponent)
{
    return exponent <= 18 ? (long double)(int64_t)powers_of_ten[exponent]
                          : powl(10, (long double)exponent);
}

long double decimal_approximate(const struct decimal *value)
{
    long double digits = value->digits == (int64_t)value->digits
                             ? (long double)(int64_t)value->digits
                             : (long double)value->digits;

    if (value->digits == 0)
        return 0;
    return value->scale >= 0 ? digits / power_of_ten(value->scale)
                             : digits * power_of_ten(-(int64_t)value->scale);
}

long double decimal_difference(const struct decimal *a, const struct decimal *b)
{
    struct decimal difference = {-b->digits, b->scale, b->rounded};

    if (!b->rounded && decimal_add(&difference, a))
        return decimal_approximate(&difference);
    return decimal_approximate(a) - decimal_approximate(b);
}

#define EIGHT_DIGITS UINT64_C(100000000)
#define SIXTEEN_DIGITS (EIGHT_DIGITS * EIGHT_DIGITS)

/* A byte for each digit, the first on top: found by halving the number in all halves at once. */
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

static int digit_count(uint64_t value)
{
    int guess = (int)(64 - leading_zeros(value | 1)) * 1233 >> 12; /* 1233/4096 is log10(2) */
    return guess + (value >= (uint64_t)powers_of_ten[guess]);
}

bool decimal_divide(struct decimal *quotient, const struct decimal *dividend, uint64_t divisor)
{
    wide size = dividend->digits < 0 ? -dividend->digits : dividend->digits;

    if (size >= powers_of_ten[COMPUTED_DIGITS] || divisor >> 32 || dividend->scale < 0 ||
        dividend->scale > 9)
        return false;
    int above = digit_count((uint64_t)size), below = digit_count(divisor);
    int places = COMPUTED_DIGITS - above + below -
                 (size * powers_of_ten[below] >= divisor * powers_of_ten[above]);
    wide scaled = size * powers_of_ten[places];
    uint64_t digits = (uint64_t)(scaled / divisor), rest = (uint64_t)scaled - digits * divisor;
    digits += 2 * rest + digits % 2 > divisor;
    *quotient = (struct decimal){dividend->digits < 0 ? -(wide)digits : (wide)digits,
                                 dividend->scale + places, false};
    return true;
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
    long double scaled = scale >= 0 ? size * power_of_ten(scale) : size / power_of_ten(-scale);
    for (; scaled >= most; scale--)
        scaled /= 10;
    for (; scaled < least && value != 0; scale++)
        scaled *= 10;
    int64_t digits = llrintl(scaled);
    decimal_print(out, &(struct decimal){value < 0 ? -digits : digits, scale, false}, mark);
}
