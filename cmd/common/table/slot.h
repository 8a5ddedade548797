/* A slot holds one block of a feed, from when it is read until every stretch has left its rows. */
#ifndef TABLE_SLOT_H
#define TABLE_SLOT_H

#include "table/worker.h"

enum slot_state {
    SLOT_READING,
    SLOT_PARSING,
    SLOT_PARSED,
    SLOT_ADMITTED, /* its first row has been checked against the slot before */
};

struct slot {
    struct batch batch;
    enum slot_state state;
    bool last;                 /* it has no rows, and stands for the end of the input */
    bool disordered;           /* the row after its batch's last one is out of order */
    bool has_report;           /* it has something to report */
    struct held_report report; /* of reading it */
    size_t users;              /* one for the queue, and one for each piece or bound in it */
    struct feed *feed;
    struct slot *next;  /* in the queue, or among the spare ones */
    struct slot *older; /* among all that the feed has */
    CACHE_GAP(before_next);
};

/* These three need the pipeline's lock. */

/* Whether another block of the feed may be read now. */
bool slot_is_available(const struct pipeline *pipeline, const struct feed *feed);

/* Reads and parses that block into a new slot of the queue. It lets go of the lock meanwhile. */
void slot_fill(struct worker *worker, size_t feed_number);

/* Drops one user. With none left, the slot can be used again. */
void slot_release(struct slot *slot);

/*
 * Says whether the slot, which may be NULL, is parsed and ready for a stretch. The first time that
 * it is, it checks its first row against the slot before, so call it in the queue's order.
 */
bool slot_admit(struct slot *slot);

/* Reports what was found in it before offset end of its data, and dies if that is a fault. */
void slot_report(struct slot *slot, size_t end);

void slots_free(struct feed *feed);

#endif
