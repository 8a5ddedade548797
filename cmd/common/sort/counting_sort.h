/* Sorts distinct 64-bit words by counting. */
#ifndef SORT_COUNTING_SORT_H
#define SORT_COUNTING_SORT_H

#include "lib/bytes.h"

/* How many bits one call can sort so many words by. */
unsigned sortable_bits(size_t count);

/*
 * Sorts by the bits from low on, of which so many may differ. Words that agree in those must be in
 * order already. spare has room for the words.
 */
void sort_words(uint64_t *words, uint64_t *spare, size_t count, unsigned low, unsigned bits);

#endif
