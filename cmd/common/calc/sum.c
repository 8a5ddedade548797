#include "calc/sum.h"

#include <math.h>

/* Neumaier's compensated sum. */
static void sum_add_inexact(struct sum *sum, long double value)
{
    long double total = sum->rest + value;

    if (isfinite(total))
        sum->lost += fabsl(sum->rest) >= fabsl(value) ? sum->rest - total + value
                                                      : value - total + sum->rest;
    sum->rest = total;
    sum->inexact = true;
}

void sum_add_any(struct sum *sum, const struct decimal *value)
{
    if (!decimal_add_any(&sum->exact, value))
        sum_add_inexact(sum, decimal_approximate(value));
}

void sum_add_product(struct sum *sum, const struct decimal *a, const struct decimal *b)
{
    struct decimal product = *a;

    if (decimal_multiply(&product, b))
        sum_add(sum, &product);
    else
        sum_add_inexact(sum, decimal_approximate(a) * decimal_approximate(b));
}

void sum_combine(struct sum *sum, const struct sum *other)
{
    sum_add(sum, &other->exact);
    if (other->inexact) {
        sum_add_inexact(sum, other->rest);
        sum->lost += other->lost;
    }
}

long double sum_value(const struct sum *sum)
{
    long double exact = decimal_approximate(&sum->exact);
    return sum->inexact ? exact + sum->rest + sum->lost : exact;
}
