/* A batch's way from the directory through work/ to done/ or failed/. */
#ifndef CSVWATCH_BATCHES_H
#define CSVWATCH_BATCHES_H

#include "csvwatch/watch.h"

/* Takes the lock, and finishes what a crash left. */
void batches_start(struct watch *watch);

/* Moves a file into work/. */
void batch_add(const struct watch *watch, const char *name);

/* Runs the command on what is in work/, if anything, and moves that on. */
void batch_run(struct watch *watch);

#endif
