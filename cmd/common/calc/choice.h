/*
 * The tallies that choose one of a column's fields, and print it as the input spelled it. Of equal
 * values, min and max choose the earliest.
 */
#ifndef CALC_CHOICE_H
#define CALC_CHOICE_H

#include "calc/functions.h"

extern const struct tally_type first_tally, last_tally, min_tally, max_tally;

void print_choice(struct aggregator *aggregator, struct buffer *out, const void *tally,
                  const struct result *result);

#endif
