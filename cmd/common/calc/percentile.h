/* Order statistics of the numbers in a spool, exact however many there are. */
#ifndef CALC_PERCENTILE_H
#define CALC_PERCENTILE_H

#include "io/spool.h"
#include "value/decimal.h"

/* The spool holds struct decimal. Gives the one at rank, from 0, and the next (or the same). */
void find_rank(struct spool *spool, uint64_t rank, struct decimal found[2]);

#endif
