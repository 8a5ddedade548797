/* A run of --exec: a shell command that is fed some records, and whose output becomes ours. */
#ifndef IO_COMMAND_H
#define IO_COMMAND_H

#include "io/spool.h"
#include "sys/argv.h"
#include "sys/threads.h"

struct command {
    const char *line;
    const struct words *variables; /* NAME=VALUE, added to the environment */
    struct sink *out;              /* only the command whose turn it is may write to it */

    /* If several run at once: its turn at the output, and where its output waits for that. */
    struct turns *turns;
    uint64_t turn;
    struct spool *waiting;

    struct sink input; /* the command's standard input, once it has started */
    struct leftover *child;
    int printed; /* its standard output, or -1 if that is the terminal */
    pthread_t relay;
    struct buffer unfinished; /* the start of a record that it has printed */
};

/* Set the fields above input first. */
void command_start(struct command *command);

/* Closes its input, and waits for all its output. Returns its status, as child_wait does. */
int command_finish(struct command *command);

#endif
