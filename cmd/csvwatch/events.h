/* The kernel's reports of files that appear in the directory. */
#ifndef CSVWATCH_EVENTS_H
#define CSVWATCH_EVENTS_H

#include "csvwatch/watch.h"

enum news { SEEN, CREATED, RENAMED_IN };

/* Sets watch->events, or watch->poll if there can be no reports. */
void events_start(struct watch *watch);

/* Calls note for each file that has been reported since the last call. */
void events_read(struct watch *watch, void (*note)(struct watch *, const char *name, enum news));

#endif
