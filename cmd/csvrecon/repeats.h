/*
 * Finds the records of a repeated key that cancel: the n-th copy of a record on the left cancels
 * its n-th copy on the right. Add the essences of both sides, call repeats_cancel, read the
 * verdicts, then call repeats_clear.
 */
#ifndef CSVRECON_REPEATS_H
#define CSVRECON_REPEATS_H

#include "io/spool.h"
#include "key/keymap.h"

enum { LEFT, RIGHT, SIDES };

/* Some records of both sides, each side's in input order. */
struct bundle {
    struct spool essences[SIDES]; /* texts that are equal just when the records are identical */
    struct spool verdicts[SIDES]; /* a byte for each record: whether it cancels */
};

struct repeats {
    struct spill spill;
    struct bundle all;

    size_t counts_budget;
    struct keymap counts;
    struct spool_reader reader;
    struct buffer essence;
    struct partition *partition; /* NULL until the counts first overflow */
};

/* The struct must not move afterwards. */
void repeats_start(struct repeats *repeats, const char *tmpdir, size_t memory);
void repeats_cancel(struct repeats *repeats);
void repeats_clear(struct repeats *repeats);
void repeats_free(struct repeats *repeats);

#endif
