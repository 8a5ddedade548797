/* -l, -b and -n: pieces of consecutive records, as files, commands or byte ranges. */
#ifndef CSVSPLIT_CONSECUTIVE_H
#define CSVSPLIT_CONSECUTIVE_H

#include "csvsplit/split.h"

void split_consecutive(struct split *split);
void print_ranges(struct split *split);

#endif
