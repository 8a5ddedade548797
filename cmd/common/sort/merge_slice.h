/*
 * A slice is the next rows of a merge: all those, of every input, up to a bound that no unread row
 * can come before. The radix sort puts it in order. Its keys lie close together, so few of their
 * bits differ; and unlike a tree of comparisons, the sort is slowed neither by many inputs nor by
 * equal keys.
 *
 * If two inputs have loaded the keys 1 4 6 and 2 3 9, the bound can be at most 6, since a 7 may
 * follow in the first. The slice is then 1 4 6 2 3.
 */
#ifndef SORT_MERGE_SLICE_H
#define SORT_MERGE_SLICE_H

#include "sort/merge.h"
#include "sort/merge_input.h"

/* Cuts the inputs into slices. Only one thread at a time may use it. */
struct slicer {
    const struct merge_input *inputs;
    size_t count;
    size_t size;         /* in bytes, to aim at; only long records make a slice over twice that */
    size_t reach;        /* how many rows of one input make a slice of about that size */
    struct buffer bound; /* the last key of the last slice */
};

struct slice {
    uint64_t *ends;    /* for each input, the row after its last one in the slice */
    size_t rows, size; /* of all inputs together; size is in bytes */
    struct sort_buffer sort_buffer;
    struct buffer before; /* the last key of the slice before, for -u */
    size_t shared;        /* how many bytes all its keys begin with alike */
    bool in_order;        /* the rows need no sorting */
};

/*
 * Cuts the next slice, and adds its rows to the slice's sort buffer. On entry slice->ends must give
 * the number of rows loaded from each input, and every input that has not ended must have a loaded
 * row that is not yet taken. On return it gives where the slice ends.
 */
void slice_cut(struct slice *slice, struct slicer *slicer);

void slice_sort(struct slice *slice, bool unique);
void slice_free(struct slice *slice);

#endif
