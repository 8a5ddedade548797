/* Sorting with no temporary file. */
#ifndef CSVSORTRUN_MEMORY_H
#define CSVSORTRUN_MEMORY_H

#include "csvsortrun/sorter.h"

/* Writes the result to the output. Dies if the input does not fit in -S. */
void sort_in_memory(struct stream *stream);

#endif
