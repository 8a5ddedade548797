/* The line that shows bytes, rate and time left on a terminal, once a job has run for a second. */
#ifndef SYS_PROGRESS_H
#define SYS_PROGRESS_H

#include <stdint.h>

/* Does nothing unless standard error is a terminal that this process has in the foreground. */
void progress_start(void);

/* Announces bytes that will be read. PROGRESS_UNKNOWN means that there is no telling. */
#define PROGRESS_UNKNOWN UINT64_MAX
void progress_expect(uint64_t bytes);
void progress_add(uint64_t bytes);

void progress_erase(void); /* Erases the line until it is next drawn. */
void progress_stop(void);  /* Erases the line, and draws it no more. */

#endif
