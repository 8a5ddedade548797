/* The inputs of a table one after another, as blocks of whole records. */
#ifndef TABLE_STREAM_H
#define TABLE_STREAM_H

#include "table/input.h"
#include "table/totals_row.h"

/* Set table and paths. */
struct stream {
    struct table *table;
    const struct words *paths;
    bool live; /* deliver a short block when the input stalls */

    size_t opened; /* how many of the paths */
    struct input input;
    struct scan scan;
    struct totals_watch totals;
    uint64_t size;               /* of the files, or PROGRESS_UNKNOWN */
    struct file_range unclaimed; /* the rest of a plain file, which stream_claim hands out */
    _Atomic bool in_long_record; /* one that is longer than a block, and is left to stream_next */
};

/* Opens the first input that has a header, if any has. */
bool stream_start(struct stream *stream);

/* Appends a block of about target bytes to data. False at the end. */
bool stream_next(struct stream *stream, struct buffer *data, size_t target, struct block *block);

/* Needed only before the end. */
void stream_close(struct stream *stream);

/*
 * The middle of a plain file can be read by several threads at once, in three steps:
 *
 *   stream_claim   one at a time; false if the next bytes are left to stream_next
 *   claim_read     side by side
 *   stream_frame   in the order of the claims; it finds where the block's records start and end
 *
 * All claims must have been framed before the next call of stream_next.
 */
struct claim {
    int fd;
    const char *name;
    uint64_t offset;
    size_t size;
    struct census census; /* from claim_read: its line feeds, and whether it has a quote */
};

bool stream_claim(struct stream *stream, size_t size, struct claim *claim);
void claim_read(struct claim *claim, struct buffer *data);
void stream_frame(struct stream *stream, const struct claim *claim, struct buffer *data,
                  struct block *block);

#endif
