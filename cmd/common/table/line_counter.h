/* The line numbers of an input's rows, taken in order. place_in counts from the block's start. */
#ifndef TABLE_LINE_COUNTER_H
#define TABLE_LINE_COUNTER_H

#include "key/batch.h"

/* All zeros is a new one. */
struct line_counter {
    uint64_t block_line; /* which tells one block from the next */
    uint64_t line;
    size_t at; /* where that line starts in the block's data */
};

INLINE uint64_t line_counter_at(struct line_counter *counter, const struct batch *batch,
                                const struct row *row)
{
    const struct block *block = &batch->block;

    if (counter->block_line != block->line)
        *counter = (struct line_counter){block->line, block->line, block->start};
    counter->line += count_lines(
        &block->dialect, (struct text){batch->data.data + counter->at, row->start - counter->at});
    counter->at = row->start;
    return counter->line;
}

#endif
