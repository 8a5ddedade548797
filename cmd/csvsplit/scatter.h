/*
 * Writes records to any number of pieces with one descriptor and a bounded memory. Records collect
 * in memory, and are appended to their files in bulk. The files lie in a hidden directory until all
 * the input has been read.
 */
#ifndef CSVSPLIT_SCATTER_H
#define CSVSPLIT_SCATTER_H

#include "csvsplit/split.h"
#include "io/spool.h"
#include "key/keymap.h"

struct scatter {
    struct split *split;
    /* Appends the part of a new piece's name between prefix and ".csv". Equal keys, equal names. */
    void (*name)(struct split *, struct text key, struct buffer *out);

    struct keymap pieces; /* only a cache: a piece that was forgotten is appended to */
    size_t held, budget;
    struct sink header;
    const char *staging;
    struct spill spill;
    struct spool names;
    uint64_t files, named;
};

void scatter_start(struct scatter *scatter, bool numbered);

/* Adds the cursor's record to the piece of a padded key. */
void scatter_record(struct scatter *scatter, struct text key);

/* Names the files, and prints the names. */
void scatter_finish(struct scatter *scatter);

/*
 * All three steps, for modes whose extract function gives each record a piece's number, which is
 * then its key. The first count pieces are made even if they stay empty.
 */
void scatter_numbered(struct scatter *scatter, uint64_t count);

/* Only ranges and widths depend on the direction of a key. */
void ignore_direction(struct split *split);

#endif
