/* The line numbers of an input's rows, taken in order. place_in counts from the block's start. */
#ifndef TABLE_LINE_COUNTER_H
#define TABLE_LINE_COUNTER_H

#include "key/batch.h"

/* All zeros is a new one. */
struct line_counter {
    uint64_t block_line; /* which tells one block from the next */
    uint64_t line;
    size_t at; /* where that line starts in the block's data */
    enum { LINES_UNKNOWN, ONE_LINE_EACH, LINES_VARY } rows; /* for line_in_batch */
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

/* A faster line_counter_at, for a batch that is one block. Give each batch a new counter. */
INLINE uint64_t line_in_batch(struct line_counter *counter, const struct batch *batch,
                              const struct row *row)
{
    if (UNLIKELY(counter->rows == LINES_UNKNOWN)) {
        size_t last = batch->count - 1;
        bool even =
            line_counter_at(counter, batch, batch_rows(batch) + last) == batch->block.line + last;
        *counter = (struct line_counter){batch->block.line, batch->block.line, batch->block.start,
                                         even ? ONE_LINE_EACH : LINES_VARY};
    }
    return counter->rows == ONE_LINE_EACH ? batch->block.line + (size_t)(row - batch_rows(batch))
                                          : line_counter_at(counter, batch, row);
}

#endif
