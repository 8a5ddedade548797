/* Sorts distinct 64-bit words by counting. */
#ifndef SORT_COUNTING_SORT_H
#define SORT_COUNTING_SORT_H

#include "sys/bytes.h"

/* The most bits that one call of sort_words can sort count words by. */
unsigned sortable_bits(size_t count);

/*
 * Sorts by a field of each word: as many bits as bits says, from bit number low upwards. The bits
 * above it must be equal in all words, and words with equal fields must be in ascending order
 * already. spare has room for count words.
 */
void sort_words(uint64_t *words, uint64_t *spare, size_t count, unsigned low, unsigned bits);

#endif
