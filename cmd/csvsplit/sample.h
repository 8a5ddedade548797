/* Finding the bounds of key ranges from a sample of the input. */
#ifndef CSVSPLIT_SAMPLE_H
#define CSVSPLIT_SAMPLE_H

#include "csvsplit/bounds.h"

/* Adds bounds that make at most --by-range pieces of about equal size. */
void bounds_sample(struct bounds *bounds, struct split *split);

#endif
