/* The output of stretches, which finish in any order, is written in the order that they began. */
#ifndef TABLE_RESULTS_H
#define TABLE_RESULTS_H

#include "table/worker.h"

void results_start(struct pipeline *pipeline);
void results_free(struct pipeline *pipeline);

/* Sets up the sink that a worker's stretches write to. */
void results_attach(struct worker *worker);

/* Whether another stretch may begin. It needs the pipeline's lock. */
bool results_have_room(const struct pipeline *pipeline);

/* Returns once all the stretches before the worker's have been written. */
void results_await_turn(struct worker *worker);

/* The same, and then writes what the worker's stretch has made so far. */
void results_write_now(struct worker *worker);

/* Ends the worker's stretch. It needs the lock, and may let go of it meanwhile. */
void results_hand_in(struct worker *worker);

#endif
