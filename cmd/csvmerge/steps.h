/* Carrying a schedule out. */
#ifndef CSVMERGE_STEPS_H
#define CSVMERGE_STEPS_H

#include "common/table.h"
#include "csvmerge/schedule.h"

/* How many inputs -S and the descriptor limit allow one step. */
size_t widest_step(const struct settings *settings);

/* Checks the inputs from that number on, but for those that can be read only once. */
void check_headers(struct table *table, size_t from);

void run_steps(const struct schedule *schedule, struct table *table, struct settings *settings);

#endif
