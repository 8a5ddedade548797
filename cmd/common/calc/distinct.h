/*
 * distinct: the number of different values. Two values have the same unflagged key only if they
 * have the same bytes, so it is the bytes that are compared.
 */
#ifndef CALC_DISTINCT_H
#define CALC_DISTINCT_H

#include "calc/functions.h"

extern const struct tally_type distinct_tally;

void print_distinct(struct aggregator *aggregator, struct buffer *out, const void *tally,
                    const struct result *result);

#endif
