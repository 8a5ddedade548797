/* Running the user's command on a batch. */
#ifndef CSVWATCH_COMMAND_H
#define CSVWATCH_COMMAND_H

#include "csvwatch/watch.h"

/* A shell takes the word after its -c script for $0, so one is supplied in place of a file. */
struct words command_from(const struct words *typed);

/* How many of these files in work/ fit on a command line with spare bytes left; at least 1. */
size_t command_capacity(const struct watch *watch, const struct words *names, size_t spare);

/* Returns 0, the exit status, or 128 plus the signal. */
int command_run(const struct watch *watch, const char *batch_name, const struct words *paths);

#endif
