/*
 * Where the records that come out of a sort stood in the user's input, for messages and rejects.
 *
 * A sort keeps each record's bytes, so a record is found again by its hash, in an origin log. That
 * of a regular file is made only after a fault, by reading the file again. That of a pipe has to be
 * written as the records go by.
 */
#ifndef TABLE_ORIGINS_H
#define TABLE_ORIGINS_H

#include "key/keymap.h"
#include "sys/threads.h"
#include "table/diagnose.h"

/* Set the fields from path to memory, then call origins_attach. */
struct origins {
    struct tracer tracer;

    const char *path;                /* the user's input, */
    const struct settings *settings; /* and how the sort reads it */
    const struct words *keys;
    size_t memory; /* for the bad records that wait for their lines */

    const struct table *sorted;
    const char *log_path;  /* NULL until there is a log */
    pthread_mutex_t lock;  /* over making the log, and reading it */
    struct keymap waiting; /* the bad records, by hash */
    struct buffer texts;   /* their reasons and bytes */
};

/* Makes an empty log, for the caller or the sort to fill before the sort prints a record. */
const char *origins_create_log(struct origins *origins);

/* Makes the table of the sort's output report the places that its records came from. */
void origins_attach(struct origins *origins, struct table *sorted);

/* Writes the bad records that are still waiting to --rejects. */
void origins_flush(struct origins *origins);

#endif
