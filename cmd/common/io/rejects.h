/*
 * The --rejects file: CSV rows of file name, line, reason and record. tool_start makes the one
 * struct rejects, the first input with a header opens it, and output_finish closes it. Only one
 * thread at a time may use it.
 */
#ifndef IO_REJECTS_H
#define IO_REJECTS_H

#include "cli/settings.h"
#include "io/place.h"

struct rejects *rejects_new(void);

/* Dies if --rejects and -o name one file. */
void rejects_check(const struct settings *settings);

/* Opens settings->rejects_file. Does nothing without the option, or a second time. */
void rejects_open(const struct settings *settings);

void rejects_add(struct rejects *rejects, struct place place, struct text reason,
                 struct text record);
void rejects_flush(struct rejects *rejects);

/* Closes the file if it is open, and says how many records were added. */
void rejects_close(struct rejects *rejects);

#endif
