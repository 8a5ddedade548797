/* One pass of a merge over some tapes, on several threads. */
#ifndef SORT_MERGE_PASS_H
#define SORT_MERGE_PASS_H

#include "sort/merge_slice.h"

/* What has been written to a sink. It carries over if a pass stops and another goes on. */
struct merge_output {
    struct sink *sink;
    uint64_t written; /* records */
    struct buffer last_key;
};

struct merge_pass {
    struct table *table;
    struct tape *tapes;
    size_t count;
    struct merge_output *output;
    size_t jobs, slice_size;
    size_t most_memory; /* for the tapes */
};

/* Returns false if it stopped, between two slices, because long records took too much memory. */
bool merge_pass(const struct merge_pass *pass);

#endif
