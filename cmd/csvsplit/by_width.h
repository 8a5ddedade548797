/* --by-width: a piece for each multiple of a width. */
#ifndef CSVSPLIT_BY_WIDTH_H
#define CSVSPLIT_BY_WIDTH_H

#include "csvsplit/split.h"

void split_by_width(struct split *split);

#endif
