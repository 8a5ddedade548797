/*
 * Inputs that are pipes. One process may be writing to several of them, as tee does, and it stops
 * as soon as any one is unopened or full. So all are opened before any is read, and a thread that
 * waits long for one moves what the others have to temporary files, their backlogs.
 */
#ifndef IO_PIPES_H
#define IO_PIPES_H

#include "sys/argv.h"

#include <sys/types.h>

struct pipe_input;

/* Opens those of the paths that are pipes, if there are several. */
void pipes_open_all(const struct words *paths, const char *tmpdir);

/* The pipe that was opened for this path, or NULL. Each is given out once. */
struct pipe_input *pipe_claim(const char *path);

/* As read(2), but it waits for a writer to come. */
ssize_t pipe_read(struct pipe_input *pipe, char *to, size_t room);
bool pipe_is_ready(struct pipe_input *pipe);
int pipe_descriptor(const struct pipe_input *pipe); /* to poll */
void pipe_close(struct pipe_input *pipe);

#endif
