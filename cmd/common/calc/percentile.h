/* Order statistics of the numbers in a spool, exact however many there are. */
#ifndef CALC_PERCENTILE_H
#define CALC_PERCENTILE_H

#include "io/spool.h"
#include "value/decimal.h"

/* One thread's scratch space. All zeros is a new one. */
struct rank_finder {
    uint64_t random;      /* the state of the generator that picks pivots and samples */
    struct buffer sample; /* of struct decimal */
    struct spool_reader reader;
};

/*
 * The spool holds struct decimal, and may be reordered. found[0] is the number at rank, counting
 * from 0 in ascending order, and found[1] the next one, or the same if that is the last.
 */
void find_rank(struct rank_finder *finder, struct spool *spool, uint64_t rank,
               struct decimal found[2]);
void rank_finder_free(struct rank_finder *finder);

#endif
