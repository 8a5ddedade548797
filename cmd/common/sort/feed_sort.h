/*
 * --sort for a tool that reads one feed. Open the feed, complete its layout, and call feed_sort.
 * That reads all the input, and leaves a feed of the same rows in stable order, which the tool uses
 * as ever. Each record is parsed once, in the user's own file, so faults, rejects and columns in
 * doubt are all dealt with there. A later message about a row still names its file and line.
 */
#ifndef SORT_FEED_SORT_H
#define SORT_FEED_SORT_H

#include "sort/packed_runs.h"
#include "table/line_counter.h"
#include "table/pipeline.h"

/* One thread's way into the sort. */
struct packer {
    struct feed_sort *sort;
    struct cursor *cursor;
    struct buffer *out;
    size_t threads;
    struct line_counter lines;
    struct run_maker maker;
    void *state; /* the reducer's */
};

/* Gives the sort less than the rows: parts of them, or summaries of many. */
struct reducer {
    void *(*begin)(void *context, struct packer *, const struct cursor *first_row);
    /* The packer's cursor is on a batch's first row. This packs what is to be sorted of them. */
    void (*take)(void *state);
    /* After all batches. It may call packer_add_summary. */
    void (*end)(void *state);
    void *context;
    bool any_order; /* it packs rows out of turn, so positions must break the ties of a time */
};

/* Set the first five fields. It must last as long as the feed. */
struct feed_sort {
    struct feed *feed;
    bool timed; /* rows of one key are ordered by the struct timestamp that begins their extras */
    struct sample_layout samples; /* optional */
    bool anonymous;         /* nothing will ask where a row came from; for a sort with no reducer */
    struct reducer reducer; /* optional */

    uint64_t rows; /* of the input */
    struct cursor first_row;
    struct packed_runs runs;
    struct sink gathered;        /* packed rows in input order, until they fill a chunk */
    struct buffer chunks, spare; /* under the runs' lock: to be sorted, and to be filled again */
    uint64_t chunks_made;
    struct packed_source sorted;
};

void feed_sort(struct feed_sort *sort);

/* The cursor's row, with no origin. */
INLINE struct packed_row packed_row_at(const struct packing *packing, const struct cursor *cursor)
{
    struct packed_row row = {cursor_record(cursor), cursor_key(cursor),
                             .extra = cursor_extra(cursor)};

    if (packing->time_size)
        row.time = ((const struct timestamp *)cursor_extra(cursor))->ticks;
    return row;
}

INLINE uint64_t position_at(const struct cursor *cursor)
{
    return cursor->batch->rows_before + (size_t)(cursor->row - batch_rows(cursor->batch));
}

/* Take a batch's rows in order. */
INLINE struct origin packer_origin(struct packer *packer, const struct row *row)
{
    const struct batch *batch = packer->cursor->batch;

    return (struct origin){position_at(&(struct cursor){.batch = batch, .row = row}),
                           line_in_batch(&packer->lines, batch, row), batch->block.name};
}

/* The row of the packer's cursor, with its origin. */
INLINE struct packed_row packer_row(struct packer *packer)
{
    struct packed_row row = packed_row_at(&packer->sort->runs.packing, packer->cursor);

    row.origin = packer_origin(packer, packer->cursor->row);
    return row;
}

INLINE void packer_add(struct packer *packer, const struct packed_row *row)
{
    packed_add(packer->out, &packer->sort->runs.packing, row);
}

/* A summary comes before any plain row that it ties with. */
void packer_add_summary(struct packer *packer, const struct packed_row *row);

#endif
