/*
 * The ordered, parallel pipeline, through which every tool but the sort and the merge reads.
 *
 * Each thread does whichever of three jobs is due:
 *
 *   read   take the next block of an input, and parse it into a batch of rows    (slot.c)
 *   work   take the next stretch of rows, and call the tool's function on it     (stretch.c)
 *   write  pass on the output of the stretches that are done, in input order     (results.c)
 *
 * A tool says which rows must stay together, such as those of one group or one bucket: a unit. A
 * stretch is as many whole units as one or two batches hold, and with two inputs it has the same
 * units of both. A unit that is larger than that is a stretch of its own, which one thread carries
 * on while the others parse for it. If no rows need stay together, a stretch is one batch.
 *
 * The tool's function may die. Its message, like any other, is held back until all the stretches
 * before its own have been written, so the fault reported is the first one in the input.
 */
#ifndef TABLE_PIPELINE_H
#define TABLE_PIPELINE_H

#include "table/feed.h"

enum { MAX_FEEDS = 2, SLOTS_PER_THREAD = 3 };

/* What one thread of the tool works with. It stays in place from one stretch to the next. */
struct stretch {
    struct cursor cursors[MAX_FEEDS]; /* each starts before its first row */
    struct sink *out;
    size_t threads; /* how many there are, for dividing memory */
};

struct pipeline_tool {
    /* Makes one thread's state. */
    void *(*begin)(void *context, struct stretch *);
    /* Goes through a stretch. It may stop before the end only if that is the whole input. */
    void (*work)(void *state);
    /* Optional: frees the state. It is called for one thread at a time, after all the work. */
    void (*end)(void *state);
    /*
     * Optional: the order of two rows' units, as strcmp gives it. Without this or independent_rows,
     * the whole input is one stretch, done on the calling thread and written straight to the
     * output.
     */
    int (*compare_units)(void *state, const struct cursor *a, const struct cursor *b);
    /* In place of compare_units, with one feed: each batch is a stretch. */
    bool independent_rows;
    /* Optional: work that follows a stretch, and that later stretches need not wait for. */
    void (*between)(void *state);
};

struct worker;

/* Set the first four fields. The feeds must be open. */
struct pipeline {
    struct feed *feeds[MAX_FEEDS];
    struct sink *out;
    struct pipeline_tool tool;
    void *context;

    size_t feed_count, worker_count;
    size_t block_limit, slot_limit; /* a block's bytes, and each feed's slots */
    struct worker **workers;

    pthread_mutex_t lock; /* over the feeds' queues and what follows */
    pthread_cond_t changed;
    bool cutting;            /* some stretch has not found its end yet */
    bool finished;           /* no further stretch will begin */
    uint64_t begun, written; /* stretches */
    struct result_slot *results;
};

/* What a pipeline over CSV leaves of SHARE_READING, because larger blocks would be no faster. */
size_t pipeline_spare_memory(const struct settings *settings);

/* Optional: puts a cursor on the first row of the first feed. False if there is none. */
bool pipeline_peek(struct pipeline *pipeline, struct cursor *first);

/*
 * Runs the tool over all the input. If the tool stops early, other threads may be left waiting in a
 * read, so the pipeline and its feeds must then last until the process ends.
 */
void pipeline_run(struct pipeline *pipeline);

/* For a feed's own cursor: gives it the whole input, and afterwards ends the threads. */
void pipeline_pull(struct pipeline *pipeline, struct cursor *cursor);
void pipeline_finish(struct pipeline *pipeline);

/*
 * The batch that the first cursor is in, for adding findings (key/batch_fields.h). They are
 * reported when the cursor leaves it. Not for a tool with compare_units, whose threads share
 * batches.
 */
struct batch *stretch_batch(const struct stretch *stretch);

/* compare_units for a tool whose units are the groups of equal keys. */
int compare_keys(void *state, const struct cursor *a, const struct cursor *b);

#endif
