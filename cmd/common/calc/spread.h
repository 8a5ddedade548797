/* var and stddev: the variance and the standard deviation of a sample. */
#ifndef CALC_SPREAD_H
#define CALC_SPREAD_H

#include "calc/functions.h"

extern const struct tally_type spread_tally;

void print_variance(struct aggregator *aggregator, struct buffer *out, const void *tally,
                    const struct result *result);
void print_stddev(struct aggregator *aggregator, struct buffer *out, const void *tally,
                  const struct result *result);

#endif
