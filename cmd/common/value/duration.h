/* Durations and epoch units, as options give them. */
#ifndef VALUE_DURATION_H
#define VALUE_DURATION_H

#include "value/timestamp.h"

struct duration {
    const char *text; /* NULL until it is given */
    wide ticks;       /* 10^18 to the second, or to the column's unit if it is bare */
    int64_t months;   /* in place of ticks */
    bool bare;
};

/* Each stores its result in target and returns NULL, or returns what it wanted instead. */
const char *read_duration(void *target, const char *argument); /* struct duration */
const char *read_epoch(void *target, const char *argument);    /* wide: ticks to the second */
const char *read_seconds(void *target, const char *argument); /* double; a bare number is seconds */

#endif
