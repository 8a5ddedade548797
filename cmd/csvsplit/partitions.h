/* --by-hash and --by-range: a fixed number of pieces, all of which are made. */
#ifndef CSVSPLIT_PARTITIONS_H
#define CSVSPLIT_PARTITIONS_H

#include "csvsplit/split.h"

void split_by_hash(struct split *split);
void split_by_range(struct split *split);

#endif
