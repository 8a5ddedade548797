/* The stable sort of one batch by its keys. */
#ifndef CSVSORTRUN_RADIX_H
#define CSVSORTRUN_RADIX_H

#include "key/batch.h"

/* How many entries ahead to fetch a row's bytes; the row itself is fetched twice as far ahead. */
enum { LOOK_AHEAD = 16 };

enum { ROW_BITS = 20, MAX_SORTED_ROWS = 1 << ROW_BITS };

/* What the sort takes for each row, beyond the batch. */
#define SORT_ROW_MEMORY (3 * sizeof(uint64_t))

/* Reused from batch to batch. All zeros is a new one. */
struct radix_space {
    struct buffer entries, spare, ranges;
};

/* Returns an entry for each row, in the order of their keys; entry_row tells which. */
const uint64_t *radix_sort(struct radix_space *space, const struct batch *batch);
void radix_free(struct radix_space *space);

INLINE const struct row *entry_row(const struct batch *batch, uint64_t entry)
{
    return batch_rows(batch) + entry % MAX_SORTED_ROWS;
}

#endif
