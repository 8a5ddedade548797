/* --by-value: a piece for each key, named after it. */
#ifndef CSVSPLIT_BY_VALUE_H
#define CSVSPLIT_BY_VALUE_H

#include "csvsplit/split.h"

void split_by_value(struct split *split);

#endif
