/* --tapes: the polyphase schedule. */
#ifndef CSVMERGE_POLYPHASE_H
#define CSVMERGE_POLYPHASE_H

#include "csvmerge/schedule.h"

/* Adds the steps that merge the schedule's inputs on this many tapes, from 3. */
void schedule_polyphase(struct schedule *schedule, size_t tapes);

#endif
