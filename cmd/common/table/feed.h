/*
 * A feed supplies a cursor with the records of a table. Threads read and parse a few batches
 * ahead; whatever is wrong in them is reported only when the cursor gets there.
 */
#ifndef TABLE_FEED_H
#define TABLE_FEED_H

#include "key/cursor.h"
#include "sys/threads.h"
#include "table/table.h"

struct feed_slot;

struct feed {
    struct stream stream; /* set its table and paths */
    bool ordered;         /* check the order, and fill in row->shared */
    bool disorder_is_no;  /* then exit with status 1, not 2 */
    struct sink *flushed; /* optional: flushed whenever the cursor has to wait for a pipe */
    struct cursor cursor;
    uint64_t rows;

    size_t block_size, slot_count, thread_count;
    struct batch_limits limits;
    struct feed_slot *slots, *current;
    pthread_t *threads;
    /* The cursor's own, each going forward: for the rest of a block, and for later blocks. */
    struct parser parser, helper;
    struct buffer last_key;
    pthread_mutex_t reading, lock;
    pthread_cond_t filled, freed;
    uint64_t claimed, consumed; /* blocks */
    bool exhausted;
};

/* Reads the header; false if there is none. The layout may change until the cursor first moves. */
bool feed_open(struct feed *feed);

/* For a tool that stops early: settles what was found before the cursor's row. */
void feed_abandon(struct feed *feed);

/* After the cursor has come to the end. */
void feed_close(struct feed *feed);

/* Where the cursor's record is, for a message. */
#define FEED_WHERE(feed) WHERE(place_in((feed)->cursor.batch, (feed)->cursor.row->start))

#endif
