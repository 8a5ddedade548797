/*
 * A load: survey the file (survey.c), match its columns to the table's (schema.c), agree on its
 * pieces with the ledger (ledger.c), then load those that are missing (pieces.c).
 */
#ifndef CSVLOAD_LOAD_H
#define CSVLOAD_LOAD_H

#include "csvload/database.h"

#include <sys/stat.h>

struct piece {
    uint64_t start, end; /* bytes; end is excluded */
    uint64_t line;       /* of start */
    uint64_t loaded;     /* 0, or the mark of the run that loaded it */
};

struct load {
    const struct settings *settings;
    const char *name, *target, *path;
    uint64_t piece_size;
    bool create;

    const struct backend *backend;
    struct table table;
    char digest[33];
    struct buffer pieces;
    int fd;                      /* of the file, or of an unpacked copy */
    struct stat status;          /* of that, before the survey */
    struct buffer into, listing; /* for shipments */
    char *entries;               /* the condition that selects this load's entries in the ledger */
    char *ledger_name;           /* the table's name in the ledger, as SQL */
    uint64_t mark;               /* of this run */
};

#define PIECES(load) BUFFER_ITEMS(&(load)->pieces, struct piece)
#define PIECE_COUNT(load) BUFFER_COUNT(&(load)->pieces, struct piece)

/* Checks every record, so that a malformed file loads nothing. False if it has no header. */
bool survey_file(struct load *load);

/* Dies if the file has been written to since. */
void check_unchanged(const struct load *load);

void prepare_table(struct load *load, struct connection *connection);

/* Tries twice, since two copies of the command may race to create one table. */
void create_table(struct connection *connection, const char *name, const char *columns);
void refuse_without_transactions(struct connection *connection, const char *name);

/* Replaces load->pieces with those that the ledger has, if it has any. */
void ledger_open(struct load *load, struct connection *connection);

/* Within the piece's transaction. False on failure; connection->changed is 0 if it is loaded. */
bool ledger_claim(const struct load *load, struct connection *connection, size_t piece);

/* Returns whether all are loaded now. */
bool load_pieces(struct load *load, struct connection *first);

#endif
