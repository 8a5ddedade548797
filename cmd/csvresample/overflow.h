/*
 * Under --interleaved, the records that come once the ids have filled their memory. They are sorted
 * by id, so that each id can then be finished in turn.
 */
#ifndef CSVRESAMPLE_OVERFLOW_H
#define CSVRESAMPLE_OVERFLOW_H

#include "csvresample/resample.h"

/* Packed rows that are added, and then read once in stable order. */
struct row_store {
    struct packed_runs runs;
    struct run_maker maker;
    uint64_t runs_made;
    struct merger *merger;
    struct batch batch;
    struct buffer last_key;
    struct cursor cursor;
};

/* It starts as zeros, and must not move. */
struct overflow {
    bool begun;
    struct settings settings; /* with the memory of one store */
    uint64_t rows;
    struct line_counter lines;
    struct buffer point;
    struct row_store by_id, kept;
};

/* Adds the series' record. Its point has the time that the series has placed it at. */
void overflow_add(struct overflow *overflow, const struct series *series);

/* Ends the adding, and returns a cursor before the first record, in the order of ids. */
struct cursor *overflow_by_id(struct overflow *overflow);

/* Marks a record of that cursor, whose position is in its origin, to be written. */
void overflow_keep(struct overflow *overflow, struct text record, uint64_t position);

/* Writes the kept records in input order, and leaves the overflow as new. */
void overflow_finish(struct overflow *overflow, struct sink *out);

#endif
