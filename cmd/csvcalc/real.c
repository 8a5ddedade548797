/* The functions that are computed in floating point. */
#include "csvcalc/arithmetic.h"

#include <math.h>

#define EARTH_RADIUS 6371008.8 /* the mean, in metres */

enum { MOST_EXACT_POWER = 128 };

struct value real_value(const struct call *call, long double real)
{
    const long double least = 1e14L, most = 1e15L; /* COMPUTED_DIGITS */
    long double size = fabsl(real);
    int power;

    if (isnan(real))
        return empty_value();
    if (size > 1e4000L)
        return refuse_call(call, "a result is too large to compute with", "test for such values");
    if (size < 1e-4000L)
        return short_value(0, 0);
    frexpl(size, &power);
    int32_t scale = COMPUTED_DIGITS - (int32_t)floor_divide(power * INT64_C(30103), 100000);
    long double scaled = times_power_of_ten(size, scale);
    for (; scaled >= most; scale--)
        scaled /= 10;
    for (; scaled < least; scale++)
        scaled *= 10;
    int64_t digits = llrintl(scaled);
    return number_value(&call->machine->arena,
                        (struct decimal){real < 0 ? -digits : digits, scale, false});
}

long double value_real(struct value number)
{
    struct decimal decimal = value_decimal(number);
    return decimal_approximate(&decimal);
}

static long double real_argument(const struct call *call, size_t index)
{
    return value_real(argument(call, index));
}

struct value apply_sqrt(const struct call *call)
{
    return real_value(call, sqrtl(real_argument(call, 0)));
}

struct value apply_ln(const struct call *call)
{
    long double x = real_argument(call, 0);
    struct decimal exact = value_decimal(argument(call, 0));

    if (x > 0.9L && x < 1.1L) /* rounding x would lose digits of the small result */
        return real_value(call, log1pl(decimal_difference(&exact, &(struct decimal){1, 0, false})));
    return x > 0 ? real_value(call, logl(x)) : empty_value();
}

struct value apply_exp(const struct call *call)
{
    return real_value(call, expl(real_argument(call, 0)));
}

/* False if the power does not fit. */
static bool raise_exactly(struct decimal *power, struct decimal base, int64_t exponent)
{
    for (*power = (struct decimal){1, 0, false}; exponent; exponent--)
        if (!decimal_multiply(power, &base))
            return false;
    return power->digits < powers_of_ten[DECIMAL_DIGITS] &&
           power->digits > -powers_of_ten[DECIMAL_DIGITS] && power->scale <= DECIMAL_DIGITS &&
           power->scale >= -DECIMAL_DIGITS;
}

struct value apply_pow(const struct call *call)
{
    int64_t whole = whole_argument(call, 1);
    struct decimal power;

    if (whole >= 0 && whole <= MOST_EXACT_POWER &&
        value_compare(argument(call, 1), short_value(whole, 0)) == 0 &&
        raise_exactly(&power, value_decimal(argument(call, 0)), whole))
        return number_value(&call->machine->arena, power);
    long double base = real_argument(call, 0), exponent = real_argument(call, 1);
    return base == 0 && exponent < 0 ? empty_value() : real_value(call, powl(base, exponent));
}

static double radians(long double degrees)
{
    return (double)degrees * (M_PI / 180);
}

/* The haversine of the angle from one argument to another, subtracted before it is rounded. */
static double haversine(const struct call *call, size_t from, size_t to)
{
    struct decimal a = value_decimal(argument(call, to)), b = value_decimal(argument(call, from));
    double sine = sin(radians(decimal_difference(&a, &b)) / 2);

    return sine * sine;
}

struct value apply_distance(const struct call *call)
{
    double across = cos(radians(real_argument(call, 0))) * cos(radians(real_argument(call, 2)));
    double sum = haversine(call, 0, 2) + across * haversine(call, 1, 3);

    return real_value(call, 2 * EARTH_RADIUS * asin(sqrt(sum < 0 ? 0 : sum > 1 ? 1 : sum)));
}
