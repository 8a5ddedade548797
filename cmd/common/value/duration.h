/* Durations and epoch units, as options give them. */
#ifndef VALUE_DURATION_H
#define VALUE_DURATION_H

#include "cli/options.h"
#include "value/timestamp.h"

struct duration {
    const char *text; /* NULL until it is given */
    wide ticks;       /* 10^18 to the second, or to the column's unit if it is bare */
    int64_t months;   /* in place of ticks */
    bool bare;
};

option_reader read_duration; /* struct duration */
option_reader read_epoch;    /* wide: ticks to the second */

/* Reads a duration with a unit, or a bare number of seconds, into a double of seconds. */
option_reader read_seconds;

#endif
