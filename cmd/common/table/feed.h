/*
 * A feed is one input of a pipeline: a table's records, as a queue of parsed batches.
 *
 * A tool that goes through the records on one thread needs nothing more than this: feed_open, a
 * loop over the feed's cursor, and feed_close. Other threads then read and parse ahead, and what
 * they find wrong is reported only when the cursor gets there. See pipeline.h for the rest.
 */
#ifndef TABLE_FEED_H
#define TABLE_FEED_H

#include "key/cursor.h"
#include "sys/threads.h"
#include "table/stream.h"

struct pipeline;
struct slot;

/* Where a feed of packed rows (key/packed.h) gets them. */
struct packed_source {
    /* Lays claim to the next block, or returns NULL at the end. One thread at a time calls it. */
    void *(*claim)(void *context);
    /* Unpacks that block into an empty batch, while other threads claim and fill later ones. */
    void (*fill)(void *claimed, struct batch *batch);
    void *context;
    size_t block_size; /* that is usual */
};

struct feed {
    struct stream stream; /* set its table and paths */
    bool ordered;         /* check the order, and fill in row->shared */
    bool disorder_is_no;  /* then exit with status 1, not 2 */
    struct sink *flushed; /* optional: flushed whenever the tool has to wait for a pipe */
    struct cursor cursor;
    uint64_t rows; /* so far */

    /* The rest belongs to the pipeline, under its lock. */
    CACHE_GAP(before_queue);
    struct pipeline *own_pipeline;      /* if the cursor is used */
    const struct packed_source *packed; /* from feed_open_packed */
    size_t block_limit_again;           /* from feed_open_again; 0 on a first reading */
    struct slot *head, *tail;           /* the queue: blocks with rows that no stretch has yet */
    struct slot *spare;                 /* a list of those that can be used again */
    struct slot *newest;                /* a list of all, for freeing them */
    size_t queued;                      /* slots in the queue */
    size_t slots_in_use;                /* those, and the ones that stretches still hold */
    size_t taken;                       /* how many rows of the head have gone to stretches */
    size_t block_size;                  /* of the next block */
    uint64_t blocks;                    /* begun so far */
    struct turns framing;               /* blocks find their records' ends in input order */
    bool reading;                       /* a thread is in stream_next */
    bool broken;            /* reading has failed; for the thread whose turn it is to frame */
    bool exhausted;         /* the last slot has been read */
    bool ended;             /* the last slot has also left the queue */
    struct buffer last_key; /* of the last slot admitted, to check the order of the next */
};

/* Reads the header; false if there is none. The layout may change until the first row is read. */
bool feed_open(struct feed *feed);

/*
 * Opens a range of whole records, which starts on the given line, of a file that has been read into
 * the table before. The calling thread alone reads them, in blocks of up to block_limit. Records
 * that were set aside are passed over, and any other fault means that the range is wrong.
 */
void feed_open_again(struct feed *feed, struct file_range range, uint64_t line, size_t block_limit);

/* Opens a feed of packed rows. Set the stream's table and size. */
void feed_open_packed(struct feed *feed, const struct packed_source *source);

/*
 * Call it after the last row, or it would wait for ever. After feed_open_again, any time will do.
 */
void feed_close(struct feed *feed);

/* Where a cursor's record is, for a message. */
#define CURSOR_WHERE(cursor) WHERE(place_in((cursor)->batch, (cursor)->row->start))

#endif
