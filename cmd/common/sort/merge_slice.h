/*
 * A slice is the next rows of a merge: all those, of every tape, up to a bound that no unread row
 * can come before. The radix sort puts it in order. Its keys lie close together, so few of their
 * bits differ; and unlike a tree of comparisons, the sort is slowed neither by many inputs nor by
 * equal keys.
 */
#ifndef SORT_MERGE_SLICE_H
#define SORT_MERGE_SLICE_H

#include "sort/merge.h"
#include "sort/merge_input.h"

/* One thread at a time cuts. */
struct slicer {
    const struct tape *tapes;
    size_t count;
    size_t size;         /* in bytes, to aim at; no slice has twice as many but by its first rows */
    size_t reach;        /* how many rows of one tape make a slice of about that size */
    struct buffer bound; /* the last key of the last slice */
};

struct slice {
    uint64_t *ends; /* a row of each tape */
    size_t rows, size;
    struct sort_buffer pile;
    struct buffer before; /* the key that came before it */
    size_t shared;        /* by all its keys */
    bool in_order;
};

/* Takes ends at the rows loaded, of which each tape that has not ended must have some to deal. */
void slice_cut(struct slice *slice, struct slicer *slicer);

void slice_sort(struct slice *slice, bool unique);
void slice_free(struct slice *slice);

#endif
