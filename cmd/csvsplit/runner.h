/* --exec: each piece is held until it is whole, then piped to a command. Several run at once. */
#ifndef CSVSPLIT_RUNNER_H
#define CSVSPLIT_RUNNER_H

#include "csvsplit/split.h"
#include "io/spool.h"

void runner_start(const struct split *split);

/* Waits for a free seat, and returns the spool in which to put the next piece as texts. */
struct spool *runner_claim(void);

/* Takes over name, which is from malloc. */
void runner_launch(char *name);

/* Waits for all commands, and dies if one has failed. */
void runner_finish(void);

#endif
