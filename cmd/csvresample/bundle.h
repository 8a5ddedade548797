/*
 * --gap with --sort. The sort costs by the row and by the byte, so each thread gathers the records
 * of each id in a compact form, orders them by time, and gives the sort a few thousand bytes of
 * them as one row: a bundle. It sorts where its first record would. A record that has no compact
 * form, or that a message may have to name, goes through the sort as an ordinary row.
 *
 * A bundle's record is a uint32_t size, the id's columns as they are printed, and its entries.
 */
#ifndef CSVRESAMPLE_BUNDLE_H
#define CSVRESAMPLE_BUNDLE_H

#include "csvresample/resample.h"

enum { BUNDLE_LINE = 0 }; /* in its origin */

/* Its samples follow it in their short form, and then the trimmed record. None is aligned. */
struct entry {
    int64_t nanos;       /* its time, in billionths of a unit */
    uint64_t place_size; /* its position in the input, above the 16 bits of entry_rest */
};

INLINE struct entry entry_at(const char *at)
{
    struct entry entry;

    memcpy(&entry, at, sizeof entry);
    return entry;
}

/* The bytes that follow it. */
INLINE size_t entry_rest(struct entry entry)
{
    return (uint16_t)entry.place_size;
}

struct reducer bundles_reducer(struct request *request);

/* A record as a session takes it. */
struct event {
    wide time;
    struct text record;
    const struct sample *samples;
    struct text id; /* as it is printed; with no data if the record is the cursor's */
};

/* The bundles of one id that have begun and not ended. Set the first field. */
struct unbundler {
    struct sample_layout layout;
    struct buffer heap, samples;
    struct copy *spent; /* the last event may lie in it */
};

INLINE bool is_bundle(const struct cursor *cursor)
{
    return cursor->batch->packed && origin_of(cursor_record(cursor).data).line == BUNDLE_LINE;
}

void unbundler_add(struct unbundler *unbundler, struct text bundle);

/* Takes the next event, if it comes before this time and position. It lasts until the next call. */
bool unbundler_next(struct unbundler *unbundler, wide time, uint64_t position, struct event *event);

/* Take all its events first. */
void unbundler_free(struct unbundler *unbundler);

#endif
