/* Numbers of any length and exponent, for comparing with no rounding at all. */
#ifndef CSVRECON_EXACT_H
#define CSVRECON_EXACT_H

#include "sys/bytes.h"
#include "value/number.h"

/* -12.5 is {{1, 2, 5}, 1, -1}. All zeros is 0. */
struct exact {
    struct buffer digits;
    int64_t top; /* the power of ten of the first digit */
    int sign;
    bool infinite;
    uint16_t symbol; /* as in struct number */
};

/* Takes padded text that is known to be a number, as under the key flag n. */
void exact_read(struct exact *exact, const struct value_rules *rules, struct text text);

/* Whether a and b are at most tolerance apart. An infinity is near only to itself. */
bool exact_within(const struct exact *a, const struct exact *b, const struct exact *tolerance);

#endif
