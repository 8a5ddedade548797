/*
 * A load: survey the file (survey.c), find the table (destination.c), match the file's columns to
 * its own (columns.c), settle how those with types are read (study.c), agree on the pieces with the
 * ledger (ledger.c), then load those that are missing (pieces.c).
 */
#ifndef CSVLOAD_LOAD_H
#define CSVLOAD_LOAD_H

#include "csvload/database.h"
#include "table/feed.h"

#include <sys/stat.h>

struct piece {
    uint64_t start, end; /* bytes; end is excluded */
    uint64_t line;       /* of start */
    uint64_t loaded;     /* 0, or the mark of the run that loaded it */
};

/* The table as the server resolves it. */
struct destination {
    char *schema, *name;
    char *schema_string, *name_string; /* as SQL strings */
    char *into;                        /* as a quoted identifier, with the schema */
    struct buffer listing;             /* the columns that the file fills, for shipments */
    struct cells types;                /* the answer to the catalog's column_types */
    struct filled_column *columns;     /* one for each of the file's; NULL if all are text */
};

struct ledger {
    char *table;                 /* as a quoted identifier */
    char *key, *digest;          /* what it calls the destination and the file, as SQL strings */
    char *file_name, *file_ends; /* see unfinished.c */
    uint64_t mark;               /* of this run */
};

struct load {
    const struct settings *settings;
    const char *name, *schema, *target, *path;
    uint64_t piece_size;
    bool create, all_text;

    const struct backend *backend;
    struct table table;
    char digest[33];
    struct buffer pieces;
    int fd;             /* of the file, or of an unpacked copy */
    struct stat status; /* of that, before the survey */
    struct destination destination;
    struct ledger ledger;
};

#define PIECES(load) BUFFER_ITEMS(&(load)->pieces, struct piece)
#define PIECE_COUNT(load) BUFFER_COUNT(&(load)->pieces, struct piece)

/* Checks every record, so that a malformed file loads nothing. False if it has no header. */
bool survey_file(struct load *load);

/* Opens a piece's records, to be read by the calling thread in blocks of that size. */
void open_piece(struct feed *feed, struct load *load, const struct piece *piece, size_t block_size);

/* Dies if the file has been written to since. */
void check_unchanged(const struct load *load);

#endif
