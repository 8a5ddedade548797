/* --fill: rows for the empty buckets between two that have records. */
#ifndef CSVRESAMPLE_FILL_H
#define CSVRESAMPLE_FILL_H

#include "csvresample/resample.h"

/* A bucket and its results, as printed. */
struct bar {
    struct bucket bucket;
    struct buffer results;
};

/* The reader of --fill, for a const char *. */
option_reader read_fill;

/* id is the --by columns, as they start each row. */
void fill_between(struct series *series, struct text id, const struct bar *before,
                  const struct bar *after);

#endif
