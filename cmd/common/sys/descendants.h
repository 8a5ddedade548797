/* Ending child processes together with all that they started, such as a shell's pipeline. */
#ifndef SYS_DESCENDANTS_H
#define SYS_DESCENDANTS_H

#include "lib/buffer.h"

/* Takes a list of pid_t, and adds to it. They get TERM, and KILL if they last five seconds. */
void end_descendants(struct buffer *children);

#endif
