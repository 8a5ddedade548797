/* Arithmetic in decimal. It is exact while the digits fit, and has COMPUTED_DIGITS beyond. */
#include "csvcalc/arithmetic.h"

#include <math.h>

__extension__ typedef unsigned __int128 magnitude;

enum { MOST_PLACES = 80, MOST_SCALE = 100000 };

INLINE struct decimal decimal_argument(const struct call *call, size_t index)
{
    return value_decimal(argument(call, index));
}

static struct value exact(const struct call *call, struct decimal number)
{
    if (number.scale > MOST_SCALE || number.scale < -MOST_SCALE)
        return real_value(call, decimal_approximate(&number));
    return number_value(&call->machine->arena, number);
}

static magnitude magnitude_of(wide digits)
{
    return digits < 0 ? -(magnitude)digits : (magnitude)digits;
}

/* So that it can be negated, and printed in full. */
static bool fits(const struct decimal *number)
{
    return magnitude_of(number->digits) < (magnitude)powers_of_ten[DECIMAL_DIGITS];
}

int64_t whole_argument(const struct call *call, size_t index)
{
    const int64_t most = INT64_C(1) << 40;
    struct decimal number = decimal_argument(call, index);
    wide whole = number.digits;

    if (number.scale && !decimal_at_scale(&number, 0, &whole))
        return number.digits < 0 ? -most : most;
    return whole < -most ? -most : whole > most ? most : (int64_t)whole;
}

struct value sum_of(const struct call *call, struct decimal a, struct decimal b, bool subtract)
{
    struct decimal sum = a;

    b.digits = subtract ? -b.digits : b.digits;
    if (decimal_add(&sum, &b) && fits(&sum)) {
        sum.symbol = a.symbol ? a.symbol : b.symbol;
        return exact(call, sum);
    }
    return real_value(call, decimal_approximate(&a) + decimal_approximate(&b));
}

static struct decimal without_trailing_zeros(struct decimal number)
{
    for (; number.digits && number.digits % 10 == 0; number.scale--)
        number.digits /= 10;
    return number;
}

static struct value product_of(const struct call *call, struct decimal a, struct decimal b)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        struct decimal product = {a.digits, a.scale, a.rounded};
        if (decimal_multiply(&product, &b) && fits(&product))
            return exact(call, product);
        a = without_trailing_zeros(a);
        b = without_trailing_zeros(b);
    }
    return real_value(call, decimal_approximate(&a) * decimal_approximate(&b));
}

enum operation { ADD, SUBTRACT, MULTIPLY };

/* The fast path. False if the result is no short number. */
INLINE bool operate_on_short(enum operation operation, struct value a, struct value b,
                             struct value *result)
{
    int32_t scale = operation == MULTIPLY ? a.scale + b.scale : common_scale(a, b);
    wide digits;

    if (operation == MULTIPLY) {
        digits = (wide)a.digits * b.digits;
    } else {
        wide right = (wide)b.digits * factor_to_scale(b, scale);
        digits = (wide)a.digits * factor_to_scale(a, scale) + (operation == ADD ? right : -right);
    }
    *result = short_value((int64_t)digits, scale);
    return digits == (int64_t)digits && scale <= MOST_SHORT_SCALE;
}

static struct value operate_on_any(const struct call *call, enum operation operation)
{
    struct value a = argument(call, 0), b = argument(call, 1);

    if (a.kind == VALUE_EMPTY || b.kind == VALUE_EMPTY)
        return empty_value();
    if (a.kind == VALUE_TIME || b.kind == VALUE_TIME) /* one field less another */
        return apply_difference(call);
    if (operation == MULTIPLY)
        return product_of(call, value_decimal(a), value_decimal(b));
    if (!can_compare(call, a, b))
        return empty_value();
    return sum_of(call, value_decimal(a), value_decimal(b), operation == SUBTRACT);
}

INLINE void run_operation(struct machine *machine, const struct node *node, struct rows rows,
                          struct value *out, enum operation operation)
{
    const struct value *left = evaluate(machine, node->arguments[0], rows);
    const struct value *right = evaluate(machine, node->arguments[1], rows);

    for (size_t i = 0; i < rows.count; i++) {
        row_index row = rows.at[i];
        if (UNLIKELY(!are_short(left[row], right[row]) ||
                     !operate_on_short(operation, left[row], right[row], out + row)))
            out[row] = operate_on_any(&(struct call){machine, node, row}, operation);
    }
}

void run_add(struct machine *machine, const struct node *node, struct rows rows, struct value *out)
{
    run_operation(machine, node, rows, out, ADD);
}

void run_subtract(struct machine *machine, const struct node *node, struct rows rows,
                  struct value *out)
{
    run_operation(machine, node, rows, out, SUBTRACT);
}

void run_multiply(struct machine *machine, const struct node *node, struct rows rows,
                  struct value *out)
{
    run_operation(machine, node, rows, out, MULTIPLY);
}

/* Of a value that is not zero. */
static int digit_count(magnitude value)
{
    unsigned bits = value >> 64 ? 128 - leading_zeros((uint64_t)(value >> 64))
                                : 64 - leading_zeros((uint64_t)value);
    int guess = (int)bits * 1233 >> 12; /* 1233/4096 is log10(2) */

    return guess + (value >= (magnitude)powers_of_ten[guess]);
}

/* rest * 10 / divisor, leaving the remainder in rest. The product itself could overflow. */
static unsigned next_digit(magnitude *rest, magnitude divisor)
{
    magnitude sum = 0;
    unsigned digit = 0;

    for (int i = 0; i < 10; i++) {
        sum += *rest;
        digit += sum >= divisor;
        sum -= sum >= divisor ? divisor : 0;
    }
    *rest = sum;
    return digit;
}

/* a * 10^places / b, rounded half to even. */
static uint64_t rounded_quotient(magnitude a, magnitude b, int places)
{
    int at_once = DECIMAL_DIGITS - digit_count(a);

    at_once = places < at_once ? places : at_once;
    a *= (magnitude)powers_of_ten[at_once > 0 ? at_once : 0];
    b *= (magnitude)powers_of_ten[places < 0 ? -places : 0];
    uint64_t digits = (uint64_t)(a / b);
    magnitude rest = a - digits * b;
    for (; at_once < places; at_once++)
        digits = digits * 10 + next_digit(&rest, b);
    return digits + (2 * rest + digits % 2 > b);
}

struct value apply_divide(const struct call *call)
{
    struct decimal a = decimal_argument(call, 0), b = decimal_argument(call, 1);

    if (!b.digits || !a.digits)
        return b.digits ? short_value(0, 0) : empty_value();
    if (a.rounded || b.rounded)
        return real_value(call, decimal_approximate(&a) / decimal_approximate(&b));
    magnitude above = magnitude_of(a.digits), below = magnitude_of(b.digits);
    int longer = digit_count(above) - digit_count(below);
    bool leads_higher = longer >= 0 ? above >= below * (magnitude)powers_of_ten[longer]
                                    : above * (magnitude)powers_of_ten[-longer] >= below;
    int places = COMPUTED_DIGITS - longer - leads_higher;
    wide digits = rounded_quotient(above, below, places);
    int64_t scale = (int64_t)a.scale - b.scale + places;
    if (scale != (int32_t)scale)
        return real_value(call, decimal_approximate(&a) / decimal_approximate(&b));
    return exact(call, (struct decimal){(a.digits < 0) != (b.digits < 0) ? -digits : digits,
                                        (int32_t)scale, false});
}

/* It has the sign of a. b is not zero. */
static struct value remainder_of(const struct call *call, struct decimal a, struct decimal b)
{
    magnitude rest = magnitude_of(a.digits), divisor = magnitude_of(b.digits);
    int64_t shift = (int64_t)b.scale - a.scale;
    wide scaled;

    if (a.rounded || b.rounded || shift > MOST_PLACES)
        return real_value(call, fmodl(decimal_approximate(&a), decimal_approximate(&b)));
    if (shift < 0) {
        if (!decimal_at_scale(&b, a.scale, &scaled)) /* so b is the larger */
            return exact(call, a);
        divisor = magnitude_of(scaled);
    }
    if (shift > 0 && decimal_at_scale(&a, b.scale, &scaled)) {
        rest = magnitude_of(scaled);
        shift = 0;
    }
    for (rest %= divisor; shift > 0; shift--)
        next_digit(&rest, divisor);
    return exact(call, (struct decimal){a.digits < 0 ? -(wide)rest : (wide)rest,
                                        a.scale > b.scale ? a.scale : b.scale, false});
}

struct value apply_remainder(const struct call *call)
{
    struct decimal b = decimal_argument(call, 1);

    return b.digits ? remainder_of(call, decimal_argument(call, 0), b) : empty_value();
}

struct value apply_number_bucket(const struct call *call)
{
    struct decimal x = decimal_argument(call, 0), width = decimal_argument(call, 1);
    struct value rest = width.digits > 0 ? remainder_of(call, x, width) : empty_value();
    struct value start = is_number(rest) ? sum_of(call, x, value_decimal(rest), true) : rest;

    if (is_number(start) && value_decimal(rest).digits < 0)
        return sum_of(call, value_decimal(start), width, true);
    return start;
}

struct value apply_negate(const struct call *call)
{
    struct decimal number = decimal_argument(call, 0);

    number.digits = -number.digits;
    return number_value(&call->machine->arena, number);
}

struct value apply_abs(const struct call *call)
{
    struct decimal number = decimal_argument(call, 0);

    number.digits = (wide)magnitude_of(number.digits);
    return number_value(&call->machine->arena, number);
}

enum rounding { HALF_AWAY, DOWN, UP };

static struct value rounded(const struct call *call, int64_t places, enum rounding rounding)
{
    struct decimal number = decimal_argument(call, 0);
    int64_t dropped = number.scale - places;

    if (dropped <= 0)
        return argument(call, 0);
    magnitude size = magnitude_of(number.digits);
    magnitude unit = dropped > DECIMAL_DIGITS ? ~(magnitude)0 : (magnitude)powers_of_ten[dropped];
    magnitude kept = size / unit, rest = size - kept * unit;
    kept += rounding == HALF_AWAY ? 2 * rest >= unit
                                  : rest && (rounding == DOWN) == (number.digits < 0);
    return exact(call, (struct decimal){number.digits < 0 ? -(wide)kept : (wide)kept,
                                        (int32_t)places, false});
}

struct value apply_round(const struct call *call)
{
    int64_t places = call->node->count > 1 ? whole_argument(call, 1) : 0;

    if (places > MOST_PLACES || places < -MOST_PLACES)
        return refuse_call(call, "round is asked for more than 80 places", "ask for fewer");
    struct value result = rounded(call, places, HALF_AWAY);
    result.detail = (unsigned)(places > 0 ? places : 0) & DETAIL_MASK;
    return result;
}

struct value apply_floor(const struct call *call)
{
    return rounded(call, 0, DOWN);
}

struct value apply_ceil(const struct call *call)
{
    return rounded(call, 0, UP);
}
