#include "csvrecon/exact.h"

enum { TERMS = 3 };

#define NO_POWER INT64_MIN

void exact_read(struct exact *exact, const struct value_rules *rules, struct text text)
{
    struct number number;

    number_parse(&number, rules, text, NUMBER_EXPECTED);
    exact->digits.size = 0;
    for (size_t at = 0; at < number.digits.size; at++)
        if (is_digit(number.digits.data[at]))
            buffer_add_byte(&exact->digits, (char)(number.digits.data[at] - '0'));
    exact->top = (int64_t)number.whole + number.exponent - 1;
    exact->sign = number.negative ? -1 : 1;
    exact->infinite = number.infinite;
    exact->symbol = number.symbol;
}

static int signed_digit(const struct exact *exact, int64_t power)
{
    int64_t at = exact->top - power;
    return at >= 0 && at < (int64_t)exact->digits.size ? exact->sign * exact->digits.data[at] : 0;
}

/* The highest power below this one at which some term has a digit. */
static int64_t next_power(const struct exact *const terms[TERMS], int64_t power)
{
    int64_t next = NO_POWER;

    for (size_t i = 0; i < TERMS; i++) {
        int64_t own = terms[i]->top < power ? terms[i]->top : power - 1;
        if (own > next && terms[i]->top - own < (int64_t)terms[i]->digits.size)
            next = own;
    }
    return next;
}

/*
 * Whether a - b - c is above zero. It sums from the highest digit down. What each term has left is
 * less than one unit of the digit in hand, so a sum of three such units settles the sign. A sum of
 * zero skips to the next digit, so that 1e999999999 takes no longer than 1.
 */
static bool exceeds(const struct exact *a, const struct exact *b, const struct exact *c)
{
    const struct exact *const terms[TERMS] = {a, b, c};
    int sum = 0;

    for (int64_t power = INT64_MAX; sum > -TERMS && sum < TERMS;) {
        power = sum ? power - 1 : next_power(terms, power);
        if (power == NO_POWER)
            break;
        sum = 10 * sum + signed_digit(a, power) - signed_digit(b, power) - signed_digit(c, power);
    }
    return sum > 0;
}

bool exact_within(const struct exact *a, const struct exact *b, const struct exact *tolerance)
{
    if (a->infinite || b->infinite)
        return a->infinite == b->infinite && a->sign == b->sign;
    return !exceeds(a, b, tolerance) && !exceeds(b, a, tolerance);
}
