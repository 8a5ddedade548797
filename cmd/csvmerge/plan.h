/* A schedule as a shell script. */
#ifndef CSVMERGE_PLAN_H
#define CSVMERGE_PLAN_H

#include "csvmerge/schedule.h"
#include "table/table.h"

struct plan {
    const struct schedule *schedule;
    const struct settings *settings;
    const char *self;               /* argv[0] */
    const struct buffer *removable; /* a uint64_t for each input, not 0 if it is to go; or none */
    const char *expected_version;   /* --if-unchanged, or NULL */
    const struct table *table;
    size_t widest; /* the most inputs that -S can merge at once */
};

void write_plan(const struct plan *plan, struct sink *out);

#endif
