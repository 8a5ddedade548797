/* What the functions on numbers share. */
#ifndef CSVCALC_ARITHMETIC_H
#define CSVCALC_ARITHMETIC_H

#include "csvcalc/functions.h"

/* A result that is not exact, to COMPUTED_DIGITS. It is empty if it is not a number. */
struct value real_value(const struct call *call, long double real);

long double value_real(struct value number);

/* An argument that counts something, rounded down, and kept within 2^40 of zero. */
int64_t whole_argument(const struct call *call, size_t index);

/* a + b, or a - b, of two numbers. */
struct value sum_of(const struct call *call, struct decimal a, struct decimal b, bool subtract);

#endif
