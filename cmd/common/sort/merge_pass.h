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

/*
 * In place of merge_pass, the caller's own threads can take packed rows a slice at a time. The pass
 * then needs no output, and must have no limit on its memory. The merger takes over its inputs.
 */
struct merger *merger_new(const struct merge_pass *pass);

/* Cuts the next slice, or returns NULL at the end. Only one thread at a time may call it. */
struct merge_worker *merger_cut(struct merger *merger);

/* Sorts that slice into an empty batch. Later slices wait until this has been called. */
void merger_unpack(struct merge_worker *worker, struct batch *batch);
void merger_free(struct merger *merger);

#endif
