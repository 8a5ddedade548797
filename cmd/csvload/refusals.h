/*
 * Records on their way to --rejects: those of one piece that the database refused, or some that are
 * too wide for the table.
 *
 * They are written before their piece commits, so a crash cannot lose them. A later run of the same
 * load finds them in the file, and does not write them again.
 */
#ifndef CSVLOAD_REFUSALS_H
#define CSVLOAD_REFUSALS_H

#include "table/diagnose.h"

/* All zeros is an empty list, and refusals_free leaves one. */
struct refusals {
    struct buffer items;
    struct buffer texts;
};

/* The first takes the reason that the database gave. */
void refusals_add(struct refusals *refusals, struct place place, const char *reason,
                  struct text record);
void refusals_add_malformed(struct refusals *refusals, struct place place, struct text reason,
                            struct text record);
size_t refusals_count(const struct refusals *refusals);

/* Writes those that --rejects lacks. Any thread may call this. */
void refusals_write(struct refusals *refusals, const struct settings *settings);
void refusals_free(struct refusals *refusals);

#endif
