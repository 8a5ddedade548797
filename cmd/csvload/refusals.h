/*
 * The records of one piece that the database refused, on their way to --rejects.
 *
 * They are written just before the piece commits, so a crash cannot lose them. A run after such a
 * crash finds them in the file, and does not write them again.
 */
#ifndef CSVLOAD_REFUSALS_H
#define CSVLOAD_REFUSALS_H

#include "table/diagnose.h"

/* All zeros is an empty list. */
struct refusals {
    struct buffer items;
    struct buffer texts;
};

/* In the order of the file. */
void refusals_add(struct refusals *refusals, struct place place, const char *reason,
                  struct text record);
size_t refusals_count(const struct refusals *refusals);

/* path is that of --rejects. Any thread may call this. */
void refusals_write(struct refusals *refusals, const char *path);
void refusals_free(struct refusals *refusals);

#endif
