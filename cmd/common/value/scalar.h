/*
 * The one place that decides whether a field is a number or a time. The fast paths that callers
 * try first, short_number_parse and iso_parse, take only values on which this would agree.
 */
#ifndef VALUE_SCALAR_H
#define VALUE_SCALAR_H

#include "value/number.h"
#include "value/time.h"

/* A clock is a time with no date. Like a time, it is held in the moment. */
enum scalar_kind { SCALAR_NUMBER, SCALAR_TIME, SCALAR_CLOCK };

/* It must not be copied, since a number may point into itself. */
struct scalar {
    enum scalar_kind kind;
    struct number number;
    struct moment moment;
};

enum scalar_context {
    SCALAR_EXPECTED, /* the column is said to hold numbers or times */
    SCALAR_POSSIBLE, /* it may as well hold text, so 1.2.24 and 10.0.0.1 are neither */
};

/*
 * Tries rules->time_format, then a number, then any other time, on padded text. FAULT_NOT_TIME
 * means that it is none of them.
 */
enum fault scalar_parse(struct scalar *scalar, const struct value_rules *rules, struct text text,
                        enum scalar_context context);

/* Its clues about spelling, and if it was expected, the clue that says which kind it is. */
INLINE unsigned scalar_clues(const struct scalar *scalar, enum scalar_context context)
{
    bool expected = context == SCALAR_EXPECTED;

    if (scalar->kind == SCALAR_NUMBER)
        return scalar->number.clues | (expected ? CLUE_NUMERIC_TIME : 0);
    unsigned kind = scalar->kind == SCALAR_CLOCK ? CLUE_CLOCK_TIME : CLUE_DATED_TIME;
    return scalar->moment.clues | (expected ? kind : 0);
}

/* scalar_clues where even a number stands for a time, and so may show its unit. */
INLINE unsigned scalar_clues_as_time(const struct scalar *scalar)
{
    const struct number *number = &scalar->number;
    unsigned clues = scalar_clues(scalar, SCALAR_EXPECTED);

    if (scalar->kind != SCALAR_NUMBER || number->negative || number->exponent || !number->whole)
        return clues;
    return clues | clue_of_epoch(number->digits.data[0], number->whole);
}

#endif
