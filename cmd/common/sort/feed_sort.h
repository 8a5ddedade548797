/*
 * --sort for a tool that reads one feed. Open the feed, complete its layout, and call feed_sort.
 * That reads all the input, and leaves a feed of the same rows in stable order, which the tool uses
 * as ever. Each record is parsed once, in the user's own file, so faults, rejects and columns in
 * doubt are all dealt with there. A later message about a row still names its file and line.
 */
#ifndef SORT_FEED_SORT_H
#define SORT_FEED_SORT_H

#include "io/relay.h"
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

/* Set the first four fields. It must last as long as the feed. */
struct feed_sort {
    struct feed *feed;
    bool timed;             /* rows of one key are ordered by a time */
    size_t time_offset;     /* of that struct timestamp, in a row's extras */
    struct reducer reducer; /* optional */

    uint64_t rows; /* of the input */
    struct cursor first_row;
    struct packed_runs runs;
    struct sink gathered;        /* packed rows in input order, until they fill a chunk */
    struct buffer chunks, spare; /* under the runs' lock: to be sorted, and to be filled again */
    uint64_t chunks_made;
    struct relay merged; /* from the merge to the feed */
    pthread_t merger;
    struct reader sorted;
};

void feed_sort(struct feed_sort *sort);

/* The cursor's row, ready for packer_add. Take a batch's rows in order. */
struct packed_row packer_row(struct packer *packer);

INLINE void packer_add(struct packer *packer, const struct packed_row *row)
{
    packed_add(packer->out, &packer->sort->runs.packing, row);
}

/* A summary comes before any plain row that it ties with. */
void packer_add_summary(struct packer *packer, const struct packed_row *row);

#endif
