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

/* Set the first three fields. */
struct scatter {
    struct split *split;
    /* Appends the part of a new piece's name between prefix and ".csv". Equal keys, equal names. */
    void (*name)(void *context, struct text key, struct buffer *out);
    void *context;

    struct keymap
        pieces; /* by key; it is emptied when memory is full, and the files are then appended to */
    size_t held, budget; /* the bytes that pieces take, and may take */
    struct sink header;
    const char *staging; /* the hidden directory */
    struct spill spill;
    struct spool names;    /* of the files made */
    uint64_t files, named; /* how many have been made, and moved to their names */
};

void scatter_start(struct scatter *scatter, bool numbered);

/* Adds the cursor's record to the piece of a padded key. */
void scatter_record(struct scatter *scatter, struct text key);

/* Names the files, prints the names, and frees the scatter. */
void scatter_finish(struct scatter *scatter);

/*
 * All three steps, for modes whose extract function gives each record a piece's number, which is
 * then its key. The first count pieces are made even if they stay empty.
 */
void scatter_numbered(struct scatter *scatter, uint64_t count);

/* Makes every key part ascending, so that -k id and -k -id give the same pieces. */
void ignore_direction(struct split *split);

#endif
