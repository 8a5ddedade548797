/*
 * The line that shows how far a job is on a terminal, once it has run for a second. In a pipeline
 * one tool at a time draws it.
 */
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

/* The same for all the tools of the pipeline, since output is about to go to the terminal. */
void progress_give_way(void);

#endif
