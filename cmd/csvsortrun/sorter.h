/* Forms sorted runs: each thread in turn reads a chunk of the input, then sorts and writes it. */
#ifndef CSVSORTRUN_SORTER_H
#define CSVSORTRUN_SORTER_H

#include "table/stream.h"

struct run {
    struct sink sink;
    struct leftover *file;
    uint64_t rows;
    struct buffer
        *spare; /* the thread's output buffer, which the store may borrow from begin to end */
};

/* Where runs go: to files or to memory. */
struct run_store {
    /*
     * Called before and after a run is written to its sink, on several threads at once. size is the
     * bytes that the run will have, or 0 if that is not known.
     */
    void (*begin)(struct run_store *, struct run *, size_t size);
    void (*end)(struct run_store *, struct run *);
    /* Called for one run at a time, in input order. */
    void (*collect)(struct run_store *, struct run *);
    /*
     * The user keeps the runs, as with --runs. --limit then applies to each run alone, so that what
     * a run holds does not depend on which thread made it.
     */
    bool for_user;
};

/* The most bytes of input that form_runs puts in one run, given so much memory. */
size_t largest_chunk(const struct settings *settings, size_t memory);

/* Takes a started stream, up to its end or about most_bytes. Returns how many records it read. */
uint64_t form_runs(struct stream *stream, struct run_store *store, size_t memory,
                   uint64_t most_bytes);

#endif
