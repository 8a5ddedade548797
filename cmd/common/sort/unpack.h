/* From the packed rows of a merge back to the rows that a tool reads. */
#ifndef SORT_UNPACK_H
#define SORT_UNPACK_H

#include "key/packed.h"
#include "sort/merge_slice.h"

/* Fills an empty batch with a sorted slice's rows, keys and extras. Each record follows its origin.
 */
void unpack_slice(struct batch *batch, const struct slice *slice, const struct packing *packing);

#endif
