/* Numbers to compute with: decimal, and exact to 38 digits. */
#ifndef VALUE_DECIMAL_H
#define VALUE_DECIMAL_H

#include "lib/buffer.h"
#include "value/number.h"

/* Aligned as a word, so that a decimal takes 24 bytes and not 32. */
__extension__ typedef __int128 wide __attribute__((aligned(8)));

enum { DECIMAL_DIGITS = 38, COMPUTED_DIGITS = 15 };

/* digits / 10^scale */
struct decimal {
    wide digits;
    int32_t scale;
    bool rounded;    /* it had more digits than fit, or was infinite */
    uint16_t symbol; /* the code point of the currency sign or % that it was read with, or 0 */
};

/* Whether two numbers have no common measure, as $5 has none with 7%. A bare number fits any. */
INLINE bool symbols_clash(uint16_t a, uint16_t b)
{
    return a && b && a != b;
}

extern const wide powers_of_ten[DECIMAL_DIGITS + 1];

INLINE wide floor_divide_wide(wide value, wide divisor)
{
    assert(divisor > 0);
    wide quotient = value / divisor;
    return quotient - (quotient * divisor > value);
}

struct decimal decimal_of_number(const struct number *number);

/* The general path and the fast path of decimal_parse. */
enum fault decimal_parse_any(struct decimal *value, unsigned *clues,
                             const struct value_rules *rules, struct text text);

INLINE bool decimal_parse_short(struct decimal *value, unsigned *clues,
                                const struct value_rules *rules, struct text text)
{
    struct short_number number;

    if (!short_number_parse(&number, rules, text))
        return false;
    int64_t digits =
        (int64_t)digits_value(number.digits >> (64 - 4 * (number.whole + number.fraction)));
    *value = (struct decimal){number.negative ? -digits : digits, (int32_t)number.fraction, false};
    *clues = clue_of_mark(number.mark);
    return true;
}

/* Takes padded text, and accepts what the key flag n does. */
INLINE enum fault decimal_parse(struct decimal *value, unsigned *clues,
                                const struct value_rules *rules, struct text text)
{
    return decimal_parse_short(value, clues, rules, text)
               ? FAULT_NONE
               : decimal_parse_any(value, clues, rules, text);
}

/* How a number in an option's argument is read: with a point or a comma. */
INLINE struct value_rules decimal_option_rules(struct text text)
{
    return (struct value_rules){.decimal = memchr(text.data, ',', text.size) ? 0 : '.'};
}

/* Reads a number by those rules. A unit or a currency sign after it is refused. */
bool decimal_from_string(struct decimal *value, struct text text);

/* The digits that the value has at another scale, rounded down. False if they do not fit. */
bool decimal_at_scale(const struct decimal *value, int32_t scale, wide *digits);

/* These return false, and change nothing, if the result would not be exact. */
bool decimal_add_any(struct decimal *sum, const struct decimal *value);
bool decimal_multiply(struct decimal *product, const struct decimal *factor);

/* The fast path of decimal_add, which declines a value of another scale. */
INLINE bool decimal_add_fast(struct decimal *sum, const struct decimal *value)
{
    wide digits;

    if (UNLIKELY(sum->scale != value->scale || value->rounded ||
                 __builtin_add_overflow(sum->digits, value->digits, &digits)))
        return false;
    sum->digits = digits;
    return true;
}

INLINE bool decimal_add(struct decimal *sum, const struct decimal *value)
{
    return decimal_add_fast(sum, value) || decimal_add_any(sum, value);
}

INLINE bool decimal_subtract(struct decimal *difference, const struct decimal *value)
{
    return decimal_add(difference, &(struct decimal){-value->digits, value->scale, value->rounded});
}

int decimal_compare_any(const struct decimal *a, const struct decimal *b);

INLINE int decimal_compare(const struct decimal *a, const struct decimal *b)
{
    if (a->scale != b->scale)
        return decimal_compare_any(a, b);
    return (a->digits > b->digits) - (a->digits < b->digits);
}

long double times_power_of_ten(long double value, int64_t exponent);
long double decimal_approximate(const struct decimal *value);

/* a - b, rounded only after the subtraction where it can be. */
long double decimal_difference(const struct decimal *a, const struct decimal *b);

/* dividend / divisor to COMPUTED_DIGITS, rounded half to even. False if they are too large. */
bool decimal_divide(struct decimal *quotient, const struct decimal *dividend, uint64_t divisor);

/* These print no trailing zeros. A computed number has at most COMPUTED_DIGITS digits. */
void whole_print(struct buffer *out, uint64_t value);
void decimal_print(struct buffer *out, const struct decimal *value, char mark);
void computed_print(struct buffer *out, long double value, char mark);

#endif
