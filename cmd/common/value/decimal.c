#include "value/decimal.h"

#include <assert.h>
#include <math.h>

enum { INFINITE_SCALE = -2000000000 };

#define E19 ((wide)UINT64_C(10000000000000000000))
#define FIVE_POWERS(first) (first), (first)*10, (first)*100, (first)*1000, (first)*10000
#define TEN_POWERS(first) FIVE_POWERS(first), FIVE_POWERS((first)*100000)

const wide powers_of_ten[DECIMAL_DIGITS + 1] = {
    TEN_POWERS((wide)1),  TEN_POWERS((wide)10000000000),
    TEN_POWERS(E19 * 10), FIVE_POWERS(E19 * 100000000000),
    E19 *(E19 / 1000),    E19 *(E19 / 100),
    E19 *(E19 / 10),      E19 *E19};

struct decimal decimal_of_number(const struct number *number)
{
    struct decimal value = {0, (int32_t)number->fraction - number->exponent, false};

    for (size_t at = 0; at < number->digits.size; at++) {
        char c = number->digits.data[at];
        if (is_digit(c) && value.digits < powers_of_ten[DECIMAL_DIGITS - 1]) {
            value.digits = value.digits * 10 + (c - '0');
        } else if (is_digit(c)) {
            value.scale--;
            value.rounded |= c != '0';
        }
    }
    if (number->infinite)
        value = (struct decimal){1, INFINITE_SCALE, true};
    if (number->negative)
        value.digits = -value.digits;
    value.symbol = number->symbol;
    return value;
}

enum fault decimal_parse_any(struct decimal *value, unsigned *clues,
                             const struct value_rules *rules, struct text text)
{
    struct number number;
    enum fault fault = number_parse(&number, rules, text, NUMBER_EXPECTED);

    if (fault)
        return fault;
    *value = decimal_of_number(&number);
    *clues = number.clues;
    return FAULT_NONE;
}

bool decimal_from_string(struct decimal *value, struct text text)
{
    struct value_rules rules = decimal_option_rules(text);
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

long double times_power_of_ten(long double value, int64_t exponent)
{
    int64_t size = exponent < 0 ? -exponent : exponent;
    long double power =
        size <= 18 ? (long double)(int64_t)powers_of_ten[size] : powl(10, (long double)size);

    return exponent < 0 ? value / power : value * power;
}

long double decimal_approximate(const struct decimal *value)
{
    long double digits = value->digits == (int64_t)value->digits
                             ? (long double)(int64_t)value->digits
                             : (long double)value->digits;

    return value->digits ? times_power_of_ten(digits, -(int64_t)value->scale) : 0;
}

long double decimal_difference(const struct decimal *a, const struct decimal *b)
{
    struct decimal difference = {-b->digits, b->scale, b->rounded};

    if (!b->rounded && decimal_add(&difference, a))
        return decimal_approximate(&difference);
    return decimal_approximate(a) - decimal_approximate(b);
}

static int digit_count(uint64_t value)
{
    int guess = (int)(64 - leading_zeros(value | 1)) * 1233 >> 12; /* 1233/4096 is log10(2) */
    return guess + (value >= (uint64_t)powers_of_ten[guess]);
}

bool decimal_divide(struct decimal *quotient, const struct decimal *dividend, uint64_t divisor)
{
    wide size = dividend->digits < 0 ? -dividend->digits : dividend->digits;

    assert(divisor > 0);
    if (size >= powers_of_ten[COMPUTED_DIGITS] || divisor >> 32 || dividend->scale < 0 ||
        dividend->scale > 9)
        return false;
    /* places is how far to shift so that the quotient has exactly COMPUTED_DIGITS digits. */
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
