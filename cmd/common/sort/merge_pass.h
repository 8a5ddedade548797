/* One pass of a merge over some inputs, on several threads. */
#ifndef SORT_MERGE_PASS_H
#define SORT_MERGE_PASS_H

#include "sort/merge_slice.h"

/* What has been written to a sink. It carries over if a pass stops and another goes on. */
struct merge_output {
    struct sink *sink;
    uint64_t written;       /* records */
    struct buffer last_key; /* of the last record, for -u */
};

struct merge_pass {
    struct table *table;
    struct merge_input *inputs;
    size_t count;
    struct merge_output *output;
    size_t jobs;        /* threads */
    size_t slice_size;  /* about how many bytes a thread merges at a time */
    size_t most_memory; /* for the inputs' batches, in bytes */
};

/* Returns false if it stopped, between two slices, because long records took too much memory. */
bool merge_pass(const struct merge_pass *pass);

#endif
