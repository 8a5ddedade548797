/* Where the buckets of one duration lie on a timeline, and what they are called. */
#ifndef CALC_GRID_H
#define CALC_GRID_H

#include "calc/timeline.h"

struct bucket {
    wide start, end;
};

/* Set the first two fields; the rest is settled by the first record. */
struct grid {
    struct timeline timeline;
    const char *given_origin; /* --origin, or NULL */
    bool calendar;            /* buckets follow the zone's clocks, and origin is a local time */
    bool repeats_apart;       /* and where the clocks go back, the second pass has its own */
    wide origin;
    unsigned unlike_origin; /* a bit for each kind of time that --origin cannot be compared with */
    enum timestamp_kind label;
    wide stride;         /* a bucket's width, if it is fixed */
    struct bucket known; /* the last one found */
};

/* Call once the timeline has admitted the first record. */
void grid_settle(struct grid *grid);

/* Call for each record, before asking for its bucket. */
INLINE void grid_admit(const struct grid *grid, const struct timestamp *stamp,
                       const struct cursor *cursor)
{
    if (UNLIKELY(grid->calendar && stamp->kind == TIMESTAMP_OFFSET && !grid->timeline.zone))
        refuse_time(
            &grid->timeline, cursor,
            "has an offset, so it is not clear whose days are meant; give --tz, such as --tz UTC");
    if (UNLIKELY(grid->unlike_origin >> stamp->kind & 1))
        refuse_time(&grid->timeline, cursor,
                    stamp->kind == TIMESTAMP_OFFSET
                        ? "has an offset, but --origin has none; give it one, or give --tz"
                        : "has no offset, but --origin has one; give --tz");
}

struct bucket grid_bucket(struct grid *grid, wide ticks);

/*
 * For a grid with a stride: counts the buckets from the origin to a time. per_stride is 1 / stride.
 * False if the number does not fit.
 */
INLINE bool grid_number(const struct grid *grid, double per_stride, wide ticks, int64_t *number)
{
    /* Dividing 128 bits is slow, so guess in floating point, and check the guess. */
    wide distance = ticks - grid->origin;
    double guess = ((double)(int64_t)(distance >> 64) * 0x1p64 +
                    (double)(int64_t)((uint64_t)distance >> 1) * 2) *
                   per_stride;
    if (LIKELY(guess >= 0 && guess < 0x1p50)) {
        *number = (int64_t)guess;
        wide rest = distance - *number * grid->stride;
        if (LIKELY(rest >= 0 && rest < grid->stride))
            return true;
    }
    wide quotient = floor_divide_wide(distance, grid->stride);
    *number = (int64_t)quotient;
    return *number == quotient;
}

/* Appends the bucket's start as a field. */
void grid_print_label(const struct grid *grid, struct bucket bucket, struct buffer *out);

#endif
