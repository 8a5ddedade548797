/* Child processes, which the cleanup ends if this process ends first. */
#ifndef SYS_CHILD_H
#define SYS_CHILD_H

#include "sys/argv.h"
#include "sys/cleanup.h"

enum { INHERITED = -1 };

struct launch {
    const struct words *command;
    const struct words *variables; /* optional: NAME=VALUE, added to the environment */
    int input, output;             /* descriptors, or INHERITED */
};

/* Dies if the command cannot be run. Pass the result to child_wait, once. */
struct leftover *child_start(struct launch launch);

/* Returns 0, the exit status, or 128 plus the signal. */
int child_wait(struct leftover *child);

/* Ends this process quietly if the child failed only because nothing reads our output any more. */
void child_pass_on_broken_pipe(int status);

/* Both ends close on exec. */
void make_pipe(int ends[2]);

/* The path of another csvtape tool, given this one's argv[0]. */
char *sibling_path(const char *self, const char *tool);

#endif
