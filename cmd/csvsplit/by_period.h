/* --by-width with a duration: a piece for each bucket of time. */
#ifndef CSVSPLIT_BY_PERIOD_H
#define CSVSPLIT_BY_PERIOD_H

#include "csvsplit/split.h"
#include "value/duration.h"

void split_by_period(struct split *split, const struct duration *width);

#endif
