/*
 * The reader of a pipe cannot tell a writer that failed from one that finished. So a tool that
 * fails after it has written to a pipe adds one last line, which no CSV reader can accept.
 */
#ifndef SYS_FAILURE_LINE_H
#define SYS_FAILURE_LINE_H

#include "sys/bytes.h"

#define FAILURE_LINE "\"csvtape failed here, so this output is incomplete\n"

/* Call around each write of records to the pipe, so that the line cannot land inside one. */
void failure_line_before_write(int fd);
void failure_line_after_write(struct text written);

/* Says that the pipe's output is complete. */
void failure_line_cancel(void);

/* Writes the line if a pipe has had records and is not complete. Call it as the process ends. */
void failure_line_write(void);

#endif
