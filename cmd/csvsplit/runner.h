/*
 * --exec: each piece is held until it is whole, then piped to a command. Several run at once.
 *
 * Call runner_start; then for each piece runner_claim and runner_launch; then runner_finish.
 */
#ifndef CSVSPLIT_RUNNER_H
#define CSVSPLIT_RUNNER_H

#include "csvsplit/split.h"
#include "io/spool.h"

struct runner;

/* What the commands print goes to out, in the order of the pieces. */
struct runner *runner_start(const struct split *split, struct sink *out);

/* Waits until another command may run. Returns a spool to fill by spool_add_text. */
struct spool *runner_claim(struct runner *runner);

/* Starts the command on that spool. Takes over name, which is from malloc. */
void runner_launch(struct runner *runner, char *name);

/* Waits for all commands and frees the runner. Exits if a command has failed. */
void runner_finish(struct runner *runner);

#endif
