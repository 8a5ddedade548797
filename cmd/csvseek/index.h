/* Reading an index, of which only the head, the tail and a few rows between are ever needed. */
#ifndef CSVSEEK_INDEX_H
#define CSVSEEK_INDEX_H

#include "csvseek/format.h"
#include "csvseek/seek.h"

struct index {
    struct seek *seek;
    int fd;
    uint64_t size;
    struct facts facts;                  /* of the file */
    uint64_t records_start, records_end; /* the offsets of those rows */
    struct buffer clues;                 /* of struct column_clues */

    /* The row that was read last. */
    struct buffer bytes, fields[INDEX_COLUMNS];
    struct splitter splitter;
    uint64_t next; /* the offset of the one after it */
};

struct column_clues {
    size_t column;
    unsigned clues;
};

/* A record of the file that the index has a row for. */
struct landmark {
    uint64_t offset;
    struct text key;       /* as VALUES, or empty if it must be read; it lasts until the next row */
    uint64_t row, row_end; /* in the index */
};

/* Adds the index's options to the settings. Dies unless it is that of the file as it is now. */
void index_open(struct index *index, struct seek *seek);
void index_close(struct index *index);

/* The first landmark whose row begins at offset or later. False if there is none. */
bool index_landmark_from(struct index *index, uint64_t offset, struct landmark *landmark);

unsigned index_clues(const struct index *index, size_t column);

/* Dies of "the index " and the complaint, and prints the command that makes a new one. */
noreturn void index_refuse(const struct index *index, const char *complaint);

#endif
