/* Which files are in the directory, and which of them are complete. */
#ifndef CSVWATCH_ARRIVALS_H
#define CSVWATCH_ARRIVALS_H

#include "csvwatch/watch.h"

void arrivals_start(struct watch *watch);

/* Sleeps until a file may have come, or until deadline, which may be INFINITY. */
void arrivals_await(struct watch *watch, double deadline);

struct survey {
    struct words complete; /* in name order, until the next arrivals_await */
    double oldest;         /* when the first of them became complete */
    double next_look;      /* when another might, or INFINITY */
};

void arrivals_survey(struct watch *watch, struct survey *survey);

/* Looks at a file once more just before it is taken, and forgets it if it is still complete. */
bool arrivals_take(struct watch *watch, const char *name);

#endif
