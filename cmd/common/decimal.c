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

/* Writes eight digits, by halving the number in every lane of a word at once. */
static void put_eight_digits(char *out, uint64_t value)
{
    uint64_t lanes = value / 10000 << 32 | value % 10000;

    lanes += (lanes * 10486 >> 20 & 0x0000007f0000007f) * (65536 - 100);
    lanes += (lanes * 103 >> 10 & 0x000f000f000f000f) * (256 - 10);
    store_word(out, big_endian(lanes + EVERY_BYTE * '0'));
}

/* Writes the digits so that they end at end, after zeros; returns where the first other one is. */
static char *put_digits(char *end, wide value)
{
    const uint64_t eight = 100000000;

    for (;; end -= 16) {
        bool last = value < (wide)eight * eight;
        uint64_t part = last ? (uint64_t)value : (uint64_t)(value % (eight * eight));
        put_eight_digits(end - 16, part / eight);
        put_eight_digits(end - 8, part % eight);
        if (last)
            return end - 16 + lowest_bit(bytes_between(end - 16, '1', '9'));
        value /= (wide)eight * eight;
    }
}

static void print_plain(struct buffer *out, const struct decimal *value, char mark)
{
    char text[4 * LONGEST_PLAIN], *end = text + LONGEST_PLAIN + 48, *point = end - value->scale;
    char *first = put_digits(end, value->digits < 0 ? -value->digits : value->digits);
    char *to = buffer_room(out, sizeof text);

    for (; first >= point; first--)
        first[-1] = '0';
    for (; end < point; end++)
        *end = '0';
    while (end > point && end[-1] == '0')
        end--;
    *to = '-';
    to = copy_padded(to + (value->digits < 0), (struct text){first, (size_t)(point - first)});
    *to = mark;
    buffer_end_at(out,
                  copy_padded(to + (end > point), (struct text){point, (size_t)(end - point)}));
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
