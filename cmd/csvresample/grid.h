/* Where the buckets of --every lie, and what they are called. */
#ifndef CSVRESAMPLE_GRID_H
#define CSVRESAMPLE_GRID_H

#include "csvresample/resample.h"

struct bucket {
    wide start, end;
};

/* Set series; the rest is settled by the first record. */
struct grid {
    struct series *series;
    bool settled;
    bool calendar; /* buckets follow the zone's clocks, and origin is a local time */
    wide origin;
    enum timestamp_kind label;
    wide stride;         /* a bucket's width, if it is fixed */
    struct bucket known; /* the last one found */
};

void grid_check_record(struct grid *grid);

/* Call for each record, before asking for its bucket. */
INLINE void grid_admit(struct grid *grid)
{
    if (UNLIKELY(!grid->settled ||
                 (grid->calendar && grid->series->point->stamp.kind == TIMESTAMP_OFFSET &&
                  !grid->series->timeline.zone)))
        grid_check_record(grid);
}

struct bucket grid_bucket(struct grid *grid, wide ticks);

/* Appends the bucket's start as a field, and a delimiter. */
void grid_print_label(const struct grid *grid, struct bucket bucket, struct buffer *out);

/* The header of the rows that --agg makes, or else the input's. */
void write_bucket_header(struct series *series);

#endif
