/*
 * One thread of a pipeline, and its stretch: the rows that it gives the tool in one call. A stretch
 * is made of pieces of slots, each slot holding one parsed block of an input. Only the pipeline's
 * own files include this.
 */
#ifndef TABLE_WORKER_H
#define TABLE_WORKER_H

#include "table/pipeline.h"

#include <assert.h>

/* How many batches of one input a stretch may hold at a time. */
enum { MAX_PIECES = 4 };

/* Rows first to end of one slot's batch. */
struct piece_of_batch {
    struct slot *slot;
    size_t first, end;
    bool ends_slot; /* so this stretch is the one to report what was found in the slot */
};

/* A stretch's rows of one input. */
struct share {
    struct worker *worker;
    struct feed *feed;
    struct cursor *cursor;
    struct piece_of_batch pieces[MAX_PIECES]; /* a ring */
    size_t count, supplied; /* how many pieces were added, and how many the cursor has entered */
    bool closed;            /* no further piece will be added */
};

/* The stretch ends before this row's unit, or after it if inclusive. With no slot, it has no end.
 */
struct bound {
    struct slot *slot;
    struct cursor row;
    bool inclusive;
};

struct worker {
    struct pipeline *pipeline;
    pthread_t thread;
    struct parser parsers[MAX_FEEDS];
    void *state; /* the tool's */

    struct stretch stretch;
    uint64_t turn; /* the stretch's number */
    struct share shares[MAX_FEEDS];
    struct bound bound;
    struct sink output; /* what the stretch has made, until its turn to be written */
    struct held_report report;
    CACHE_GAP(before_next);
};

/* Otherwise the whole input is one stretch. */
INLINE bool has_many_stretches(const struct pipeline *pipeline)
{
    return pipeline->tool.compare_units || pipeline->tool.independent_rows;
}

INLINE void pipeline_lock(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
}

INLINE void pipeline_unlock(struct pipeline *pipeline)
{
    assert(is_locked(&pipeline->lock));
    pthread_mutex_unlock(&pipeline->lock);
}

/* These two need the lock. */
INLINE void pipeline_wait(struct pipeline *pipeline)
{
    assert(is_locked(&pipeline->lock));
    pthread_cond_wait(&pipeline->changed, &pipeline->lock);
}

INLINE void pipeline_signal(struct pipeline *pipeline)
{
    assert(is_locked(&pipeline->lock));
    pthread_cond_broadcast(&pipeline->changed);
}

#endif
