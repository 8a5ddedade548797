/* A running sum of decimals: exact while it fits 38 digits, and close after that. */
#ifndef CALC_SUM_H
#define CALC_SUM_H

#include "value/decimal.h"

/* A long double aligned as a word, so that tallies lie end to end with no gaps. */
typedef long double real __attribute__((aligned(8)));

enum { SUM_BITS = 126 }; /* which fit 38 digits */

struct sum {
    struct decimal exact;
    real rest; /* the terms that did not fit exact */
    real lost; /* what rounding took from rest */
    bool inexact;
};

/* An empty sum. Starting at the scale of its first term keeps it on the fast path. */
INLINE struct sum sum_at_scale(int32_t scale)
{
    return (struct sum){.exact.scale = scale};
}

/* sum_add without the fast path. */
void sum_add_any(struct sum *sum, const struct decimal *value);

INLINE void sum_add(struct sum *sum, const struct decimal *value)
{
    if (UNLIKELY(!decimal_add_fast(&sum->exact, value)))
        sum_add_any(sum, value);
}

void sum_add_product(struct sum *sum, const struct decimal *a, const struct decimal *b);
void sum_combine(struct sum *sum, const struct sum *other);
long double sum_value(const struct sum *sum);

#endif
