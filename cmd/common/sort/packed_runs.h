/* Sorted runs of packed rows, in memory while they fit and then in temporary files. */
#ifndef SORT_PACKED_RUNS_H
#define SORT_PACKED_RUNS_H

#include "key/packed.h"
#include "sort/sort_buffer.h"
#include "table/table.h"

#include <pthread.h>

/* Set the first three fields. Threads share it. */
struct packed_runs {
    const struct settings *settings;
    struct packing packing;
    pthread_mutex_t lock;

    struct buffer list;  /* of struct packed_run */
    struct buffer files; /* of int */
    size_t held;         /* the bytes of the runs in memory */
    struct table table;  /* for the merge */
};

/* One thread's means of making runs. It starts as zeros. */
struct run_maker {
    struct batch batch; /* put the packed rows in its data */
    struct sort_buffer buffer;
    struct sink file;
};

/* The bytes of rows that make a run, if so many chunks are to be sorted in the memory at once. */
size_t packed_chunk_size(size_t memory, size_t chunks);

/* Sorts the maker's rows into a run, and drops them. Ties will go to the run of lower rank. */
void packed_runs_add(struct packed_runs *runs, struct run_maker *maker, uint64_t rank);
void run_maker_free(struct run_maker *maker);

/* The bytes of all runs. */
uint64_t packed_runs_size(const struct packed_runs *runs);

/*
 * Ends the adding, and returns a merger to take the rows from (see merge_pass.h). *slice_size is
 * the most that is wanted, and becomes what the slices will aim at.
 */
struct merger *packed_runs_merger(struct packed_runs *runs, size_t *slice_size);

/* Free the merger first. */
void packed_runs_free(struct packed_runs *runs);

#endif
