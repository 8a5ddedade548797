/* Runs in memory, where they take no more room than their records. */
#ifndef CSVSORTRUN_HELD_RUNS_H
#define CSVSORTRUN_HELD_RUNS_H

#include "csvsortrun/sorter.h"

/* A run store. Its user supplies collect, which calls held_add and sees to the memory. */
struct held_runs {
    struct run_store store;
    struct table *table;
    struct buffer runs; /* of struct run */
    uint64_t rows;
    size_t bytes, most_bytes;
};

void held_begin(struct run_store *store, struct run *run, size_t size);
void held_end(struct run_store *store, struct run *run);
void held_add(struct held_runs *held, const struct run *run);

/* Merges the runs into sink, and frees them. A sink in memory grows only as they shrink. */
uint64_t held_merge(struct held_runs *held, struct sink *sink, size_t memory, size_t jobs);

#endif
