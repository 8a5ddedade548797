/* Ending child processes together with all that they started, such as a shell's pipeline. */
#ifndef SYS_DESCENDANTS_H
#define SYS_DESCENDANTS_H

#include "sys/bytes.h"

/* children is a list of pid_t. They and their descendants get TERM, and KILL after five seconds. */
void end_descendants(struct buffer *children);

#endif
