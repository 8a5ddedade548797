/* What a watcher keeps for the next one: its lock, the batch in hand, and the names it has used. */
#ifndef CSVWATCH_STATE_H
#define CSVWATCH_STATE_H

#include "csvwatch/watch.h"

/* Takes the lock, and reads the names that have been used. */
void state_open(struct watch *watch);
int open_own_file(const struct watch *watch, const char *name);

/* Dies unless the path still leads to the directory that was locked. */
void check_directory(const struct watch *watch);

enum stage { STAGE_RUNNING, STAGE_DONE, STAGE_FAILED };

/* The strings are from malloc. Where none were written they are NULL, and all of work/ is meant. */
struct batch_state {
    enum stage stage;
    char *name, *last_file;
};

struct batch_state state_read(const struct watch *watch);
void state_write(const struct watch *watch, const struct batch_state *state);
void state_clear(const struct watch *watch);

/* For a.csv and c.csv, the first of a-c, a-c~2 and so on that has not been used; from malloc. */
char *unused_batch_name(const struct watch *watch, const char *first, const char *last);
void use_batch_name(struct watch *watch, const char *name);

#endif
